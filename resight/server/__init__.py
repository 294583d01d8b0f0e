"""Serves the browser app on one port of this computer."""

import sys
from contextlib import suppress
from pathlib import Path

from resight.server.ports import HOST, listen

__all__ = ["serve"]


def serve(catalog: Path | None, port: int | None = None, open_browser: bool = True) -> None:
    """Runs until interrupted. Opens `catalog`, making it if need be, or else the one that was used last."""
    with listen(port) as listener, suppress(KeyboardInterrupt):
        print("Starting Resight…", file=sys.stderr, flush=True)
        from resight.server.application import run
        from resight.workbench.state import library

        if catalog is not None:
            library.visit(catalog, create=True)
        run(listener, f"http://{HOST}:{listener.getsockname()[1]}", open_browser)
