"""Serves the demo without the workbench."""

import socket
import sys
from contextlib import closing, suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from reid_core.catalog.api import Catalog
from reid_core.progress import Progress, silent
from resight.demo.application import Demo
from resight.demo.scratch import remove_stale
from resight.server.guard import Guard, is_loopback


def serve_demo(
    listener: socket.socket, sample_folder: Path, published: Path | None = None, progress: Progress = silent
) -> None:
    """Runs until interrupted. It answers only once the models are loaded."""
    if published:
        published = Catalog(published).folder  # refuses a folder that is no catalog
    remove_stale()
    with closing(Demo(sample_folder, published)) as demo:
        demo.preparing().result(progress)
        _serve(demo, listener)


def _serve(demo: Demo, listener: socket.socket) -> None:
    application = FastAPI(lifespan=lambda _: demo.running(), openapi_url=None)
    host, port = listener.getsockname()[:2]
    application.mount("/", Guard(demo.gate) if is_loopback(host) else demo.gate)
    sharing = f"Visitors can search {demo.host.folder}." if demo.host.folder else "No catalog is published."
    print(f"{sharing}\nThe demo is at http://{host}:{port}/ (press Ctrl+C to stop it)", file=sys.stderr, flush=True)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(application, log_level="warning", timeout_graceful_shutdown=3)).run([listener])
