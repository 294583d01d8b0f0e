import os
import re
import subprocess
import sys
from pathlib import Path

import httpx


def test_the_workbenchs_server_starts_the_demo_with_its_first_request(tmp_path):
    process = subprocess.Popen(
        [sys.executable, "-c", "from resight.server import serve; serve(None, 0, open_browser=False)"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )
    try:
        url = next(found[0] for line in process.stderr if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
        assert httpx.get(f"{url}/demo", timeout=120).headers["location"] == "/demo/"
        assert list(tmp_path.glob("resight-demo-*")) == []
        config = httpx.get(f"{url}/demo/config", timeout=120).json()
        assert (config["root"], config["analytics_enabled"], config["run_history"]) == (f"{url}/demo", False, False)
    finally:
        process.terminate()
        process.communicate(timeout=60)
    assert [path for path in tmp_path.glob("resight-demo-*") if (path / "in-use").exists()] == []
