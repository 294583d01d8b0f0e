"""Serves the browser app on one port."""

import socket
import sys
from contextlib import suppress
from pathlib import Path

from reid_core.errors import ResightError
from resight.server.ports import HOST, listen

__all__ = ["serve"]


def serve(
    catalog: Path | None,
    port: int | None = None,
    open_browser: bool = True,
    host: str = HOST,
    root: Path | None = None,
    certificate: Path | None = None,
) -> None:
    """Runs until interrupted. Opens `catalog`, making it if need be, or else the one that was used last.

    With a `root` it is a team's server: everyone logs in, and reaches no other folder.
    """
    from resight.server.guard import is_loopback

    if root is not None:
        _begin_team(root)
    elif not is_loopback(host):
        raise ResightError(
            f"Other computers could reach {host}, so everyone must log in. Add users with `resight users add NAME`, "
            "and name the folder that they may use with --root DIR."
        )
    with listen(port, host) as listener, suppress(KeyboardInterrupt):
        print("Starting Resight…", file=sys.stderr, flush=True)
        from resight.server.application import run
        from resight.workbench.state import library

        if catalog is not None:
            library.hosts_choice = library.visit(catalog, create=True)
        if not certificate and not is_loopback(host):
            print("Passwords and photos cross the network unencrypted. See --certificate.", file=sys.stderr)
        name = socket.gethostname() if host == "0.0.0.0" else host
        url = f"{'https' if certificate else 'http'}://{name}:{listener.getsockname()[1]}"
        run(listener, url, open_browser and root is None, certificate)


def _begin_team(root: Path) -> None:
    from resight.server.accounts import Accounts
    from resight.workbench.state import team
    from resight.workbench.state.preferences import home

    if not root.is_dir():
        raise ResightError(f"There is no folder {root} to serve.")
    if not Accounts(home()).names():
        raise ResightError("No one could log in. Add a user first, with `resight users add NAME`.")
    team.root = root.resolve()
