"""The catalogs that this process has open: one for each folder, shared by all sessions."""

import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from annotations.label_studio.connection import Connection
from reid_core.catalog.api import Catalog
from reid_core.catalog.backup import BackupReport
from reid_core.catalog.import_jobs import ImportJobs
from reid_core.catalog.import_running import run_next
from reid_core.catalog.importing import ImportReport
from reid_core.catalog.jobs import Repeater
from reid_core.catalog.joining import JoinReport
from reid_core.errors import ResightError
from reid_core.profiles import Settings
from reid_core.progress import Progress
from resight.workbench.state import team
from resight.workbench.state.preferences import change_preferences, home, read_preferences
from resight.workbench.state.tasks import Task

FIRST_CATALOG = "My catalog"
MOST_RECENT = 12
CATCH_UP_SECONDS = 10  # during an import, which asks for it with every photo
Outcome = ImportReport | JoinReport | None


class OpenCatalog:
    """A catalog, its background workers, and the one long change that it may be going through."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.change: Task[Outcome] | None = None  # kept until its outcome is dismissed
        self.backup: Task[BackupReport] | None = None  # the latest
        self.imports = ImportJobs(catalog.record)
        self.imports.retry_failed()  # its memory card may be back, or it failed because the app was closing
        self._lock, self._caught_up_at = threading.Lock(), 0.0
        Repeater(self._catch_up)
        Repeater(self._import)
        self.label_studio = Connection(catalog, home())
        self.label_studio.start(paused=lambda: self.busy)

    @property
    def busy(self) -> bool:
        return self.changing or bool(self.imports.running())

    @property
    def changing(self) -> bool:
        change = self.change
        return change is not None and change.running

    def begin(self, stage: str, work: Callable[[Progress], Outcome]) -> None:
        with self._lock:
            if self.imports.running():
                raise ResightError("An import is under way. Try again when it has finished, or cancel it.")
            if self.changing:
                raise ResightError("This catalog is still being updated. Try again when that has finished.")
            self.change = Task(stage, work)

    def _catch_up(self) -> None:
        if self.changing:  # a long change catches up once, at its end
            return
        if not self.imports.running() or time.monotonic() - self._caught_up_at > CATCH_UP_SECONDS:
            self.catalog.catch_up()
            self._caught_up_at = time.monotonic()

    def _import(self) -> None:
        if not self.changing:
            run_next(self.catalog)


_open: dict[Path, OpenCatalog] = {}
_lock = threading.Lock()
hosts_choice: Path | None = None  # the catalog that the server was started with


def opened(folder: Path, create: bool = False) -> OpenCatalog:
    folder = folder.expanduser().resolve()
    with _lock:
        if folder not in _open or not Catalog.exists(folder):
            _open[folder] = OpenCatalog(Catalog(folder, Settings() if create else None))
        return _open[folder]


def visit(folder: Path, create: bool = False, user: str | None = None) -> Path:
    """Opens a catalog, and remembers it for the next start or, on a team's server, for the user's next tab."""
    folder, before = opened(folder, create).catalog.folder, read_preferences()
    if not team.root:
        others = [each for each in before.recent if each != str(folder)]
        change_preferences(recent=[str(folder), *others][:MOST_RECENT])
    elif user:
        change_preferences(last_of_user=before.last_of_user | {user: str(folder)})
    return folder


def known_folders() -> list[Path]:
    """Recent catalogs first, or for a team the host's choice. Then the others in the folder of catalogs."""
    first = filter(None, [hosts_choice]) if team.root else map(Path, read_preferences().recent)
    others = [each for each in sorted(team.catalogs_folder().glob("*/")) if not (team.root and each.is_symlink())]
    return [folder for folder in dict.fromkeys([*first, *others]) if Catalog.exists(folder)]


def starting_folder(user: str | None = None) -> Path:
    """The last catalog that still opens. A newcomer gets an empty one."""
    folders = known_folders()
    if team.root and (last := Path(read_preferences().last_of_user.get(user or "", ""))).is_relative_to(team.root):
        folders.insert(0, last)
    for folder in folders:
        with suppress(ResightError):
            return visit(folder, user=user)
    return visit(team.catalogs_folder() / FIRST_CATALOG, create=True, user=user)


def new_folder(name: str) -> Path:
    name = name.strip()
    if not re.fullmatch(r'[^<>:"/\\|?*\x00-\x1f]{1,60}', name) or name.strip(".") != name:
        raise ResightError('A catalog needs a short name without < > : " / \\ | ? * or a dot at either end.')
    if (folder := team.catalogs_folder() / name).exists():
        raise ResightError(f"There is already a folder called {name} in {folder.parent}. Choose another name.")
    return folder
