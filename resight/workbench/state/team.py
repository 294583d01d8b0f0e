"""What differs on a team's server: its users have names, and reach one folder only."""

import os
from pathlib import Path

from reid_core.errors import ResightError
from resight.workbench.state.preferences import home

LOGIN_PATH = "/login"
LOG_OUT_BUTTON = '<button name="log-out">Log out</button>'
USER_HEADER = "x-resight-user"  # the login sets it on every request, whatever the browser sent

root: Path | None = None  # None on a person's own computer


def catalogs_folder() -> Path:
    return root or home()


def reachable(typed: str) -> Path:
    """The path that a browser user typed. On a team's server it starts from the root, and stays inside."""
    if root is None:
        return Path(os.path.expanduser(typed))  # noqa: PTH111 (Path's raises for an unknown user)
    path = Path(os.path.realpath(root / typed.replace("\\", "/").replace("\0", "")))
    if not path.is_relative_to(root) or any(part.startswith(".") for part in path.relative_to(root).parts):
        raise ResightError(f"{typed} is not in the team's folder on the server. Give a path under {root}.")
    return path
