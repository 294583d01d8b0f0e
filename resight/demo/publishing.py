"""The one catalog, if any, that the host lets visitors search."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakValueDictionary

from reid_core.catalog.api import Catalog
from reid_core.errors import ResightError
from reid_core.files import write_whole
from resight.workbench.state import team
from resight.workbench.state.preferences import home

_FILE = "published-in-demo.txt"  # not in the catalog's folder, so that a copy of that is not published too

logger = logging.getLogger(__name__)


def _note() -> Path:
    """A team's choice is apart from the host's own, and reaches only the demo behind its login."""
    return team.root / f".{_FILE}" if team.root else home() / _FILE


def published_folder() -> Path | None:
    try:
        return Path(_note().read_text("utf-8"))
    except FileNotFoundError:
        return None


def publish(folder: Path | None) -> None:
    """In place of any other; None publishes none."""
    if folder is None:
        _note().unlink(missing_ok=True)
    else:
        write_whole(_note(), str(folder.resolve()).encode())


class Host:
    def __init__(self, folder: Path | None = None) -> None:
        """Without a folder it follows the workbench's switch."""
        self._folder = folder
        # A catalog remembers its last searches, so it stays open only while a visit holds it.
        self._open: WeakValueDictionary[Path, Catalog] = WeakValueDictionary()

    @property
    def folder(self) -> Path | None:
        folder = self._folder or published_folder()
        return folder if folder and Catalog.exists(folder) else None

    def catalog(self) -> Catalog | None:
        if (folder := self.folder) is None:
            return None
        with host_errors_hidden():
            return self._open.get(folder) or self._open.setdefault(folder, Catalog(folder))


@contextmanager
def host_errors_hidden() -> Iterator[None]:
    """They name the host's files and folders."""
    try:
        yield
    except ResightError as error:
        logger.error("The published catalog failed: %s", error)
        raise ResightError("The host’s catalog cannot be used just now.") from error
