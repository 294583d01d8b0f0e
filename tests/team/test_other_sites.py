"""A server without a login answers its own pages only, however it was started."""

import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

from resight.server.guard import Guard
from resight.server.ports import listen
from resight.workbench.scripts import APP_SCRIPT
from tests.workbench.test_browser import see, server

TRIES = """async url => {
    const outcome = (element, good) => new Promise(done => {
        element.addEventListener(good, () => done(true));
        element.addEventListener("error", () => done(false));
    });
    const socket = outcome(new WebSocket(url.replace("http", "ws") + "/_stcore/stream"), "open");
    const image = outcome(Object.assign(new Image(), {src: url + "/favicon.png"}), "load");
    const read = fetch(url + "/_stcore/health").then(answer => answer.ok, () => false);
    const frame = document.body.appendChild(Object.assign(document.createElement("iframe"), {src: url}));
    await outcome(frame, "load");
    return Promise.all([socket, image, read]);
}"""


@contextmanager
def streamlit_run(home):
    with listen(0) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "streamlit", "run", APP_SCRIPT, f"--server.port={port}", "--server.headless=true"]
    environment = os.environ | {"RESIGHT_HOME": str(home), "PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield next(found[0] for line in process.stdout if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
        finally:
            process.terminate()


@pytest.mark.parametrize("start", [server, streamlit_run])
def test_a_page_elsewhere_can_link_to_it_and_nothing_more(start, page, tmp_path):
    other = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=other.serve_forever, daemon=True).start()
    with start(tmp_path / "home") as url:
        assert httpx.get(url, headers={"host": "rebound.example"}, trust_env=False, timeout=120).status_code == 403
        (tmp_path / "index.html").write_text(f'<a href="{url}/history">Resight</a>')
        page.goto(f"http://127.0.0.1:{other.server_port}")
        assert page.evaluate(TRIES, url) == [False, False, False]
        assert not page.frames[1].locator("#root").count()
        page.get_by_role("link").click()
        see(page, "Nothing has happened in this catalog yet")
        assert page.evaluate(TRIES, url) == [True, True, True]
    other.shutdown()


@pytest.mark.parametrize(
    ("address", "headers", "statuses"),
    [
        ("127.0.0.1", {}, (200, 200)),
        ("localhost", {"origin": "http://localhost:8501", "sec-fetch-site": "same-origin"}, (200, 200)),
        ("127.0.0.1", {"origin": "null"}, (403, 403)),
        ("127.0.0.1", {"origin": "http://[", "host": "127.0.0.1"}, (403, 403)),
        ("127.0.0.1", {"origin": "http://127.0.0.1:8080"}, (403, 403)),
        ("127.0.0.1", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, (403, 403)),  # a posted form
        ("127.0.0.1", {"x-forwarded-for": "192.0.2.1"}, (403, 200)),
        ("192.0.2.1", {"host": "localhost"}, (403, 200)),
    ],
)
def test_the_guard_without_and_with_a_login(address, headers, statuses):
    guards = (Guard(PlainTextResponse(""), has_login) for has_login in (False, True))  # called in memory
    assert (
        tuple(TestClient(each, f"http://{address}:8501").post("/", headers=headers).status_code for each in guards)
        == statuses
    )
