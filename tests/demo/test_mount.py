import os
import subprocess
import sys
from pathlib import Path

import httpx

from tests.workbench.test_browser import server

STOPPED_WHILE_PREPARING = """
import asyncio, sys, time
from pathlib import Path
from resight.demo.application import Demo

async def main(temporary):
    demo = Demo(temporary / "no sample")
    async with demo.running():
        preparing = demo.preparing()
        while preparing.running and not list(temporary.glob("resight-demo-*/examples/herd")):
            time.sleep(0.01)
    print(preparing.running)

asyncio.run(main(Path(sys.argv[1])))
"""


def test_the_workbenchs_server_starts_the_demo_with_its_first_request(tmp_path):
    with server(tmp_path / "home", TMPDIR=str(tmp_path)) as url:
        assert httpx.get(f"{url}/demo", timeout=120).headers["location"] == "/demo/"
        assert list(tmp_path.glob("resight-demo-*")) == []
        config = httpx.get(f"{url}/demo/config", timeout=120).json()
        assert (config["root"], config["analytics_enabled"], config["run_history"]) == (f"{url}/demo", False, False)
    assert list(tmp_path.glob("resight-demo-*")) == []


def test_a_demo_that_is_stopped_while_it_builds_its_examples_ends_that_before_it_removes_them(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", STOPPED_WHILE_PREPARING, tmp_path],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, done.stdout, "Traceback" in done.stderr) == (0, "False\n", False), done.stderr
    assert list(tmp_path.glob("resight-demo-*")) == []
