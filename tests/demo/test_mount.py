import httpx

from tests.workbench.test_browser import server


def test_the_workbenchs_server_starts_the_demo_with_its_first_request(tmp_path):
    with server(tmp_path / "home", TMPDIR=str(tmp_path)) as url:
        assert httpx.get(f"{url}/demo", timeout=120).headers["location"] == "/demo/"
        assert list(tmp_path.glob("resight-demo-*")) == []
        config = httpx.get(f"{url}/demo/config", timeout=120).json()
        assert (config["root"], config["analytics_enabled"], config["run_history"]) == (f"{url}/demo", False, False)
    assert [path for path in tmp_path.glob("resight-demo-*") if (path / "in-use").exists()] == []
