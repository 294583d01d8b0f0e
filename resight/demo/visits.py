"""Who is here. A visit ends, with all its files and memory, when its tab closes or it has been idle."""

import ctypes
import gc
import secrets
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from reid_core.catalog.api import Catalog
from reid_core.errors import ResightError
from reid_core.matching.comparison import Comparison
from reid_core.segmentation.chip import Chip
from resight.demo.gallery import Gallery
from resight.demo.limits import Limits
from resight.demo.search import Search


@dataclass(eq=False)
class Visit:
    session: str
    folder: Path
    gallery: Gallery
    search: Search | None = None
    compared: list[Chip | None] = field(default_factory=lambda: [None, None])
    comparison: Comparison | None = None
    offers: int = 0


@dataclass(eq=False)
class _Presence:
    visit: Visit | None = None  # from the first thing that the visitor does
    connections: int = 0
    working: int = 0
    left: bool = False
    active: float = field(default_factory=time.monotonic)
    seen: float = field(default_factory=time.monotonic)
    turn: threading.Lock = field(default_factory=threading.Lock)


class Visits:
    def __init__(self, folder: Path, limits: Limits, examples: Callable[[], Catalog]) -> None:
        self._folder, self._limits, self._examples = folder, limits, examples
        self._present: dict[str, _Presence] = {}
        self._lock = threading.Lock()
        folder.mkdir()

    @contextmanager
    def of(self, session: str) -> Iterator[Visit]:
        """One thing at a time for each visitor. The visit does not end meanwhile."""
        with self._changing(session) as presence:
            presence.working += 1
        try:
            with presence.turn:
                presence.visit = presence.visit or self._begin(session)
                yield presence.visit
        finally:
            with self._changing(session):
                presence.working -= 1
                presence.active = time.monotonic()

    @contextmanager
    def connected(self, session: str) -> Iterator[None]:
        with self._changing(session) as presence:
            presence.connections += 1
        try:
            yield
        finally:
            with self._changing(session):
                presence.connections -= 1

    def note(self, session: str) -> None:
        """That it has asked for something."""
        with self._changing(session) as presence:
            presence.active = time.monotonic()

    def leave(self, session: str) -> None:
        with self._changing(session) as presence:
            presence.left = True

    def download(self, session: str, token: str) -> Path | None:
        presence = self._present.get(session)
        return presence.visit.gallery.download(token) if presence and presence.visit else None

    def sweep(self, forget: Callable[[str], None]) -> None:
        """Ends the visits that are over. `forget` is told each one's session."""
        folders = []
        with self._lock:
            for session, presence in list(self._present.items()):
                if self._is_over(presence):
                    folders += [presence.visit.folder] if presence.visit else []
                    presence.visit, presence.left, presence.active = None, False, time.monotonic()
                    if not presence.connections:
                        del self._present[session]
                    forget(session)
        if folders:
            _give_back_memory()  # first, as that closes their records
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)

    def _is_over(self, presence: _Presence) -> bool:
        now = time.monotonic()
        away = not presence.connections and now - presence.seen > self._limits.away_seconds
        return not presence.working and (presence.left or away or now - presence.active > self._limits.idle_seconds)

    def _begin(self, session: str) -> Visit:
        with self._lock:
            if sum(each.visit is not None for each in self._present.values()) >= self._limits.visitors:
                raise ResightError(
                    f"The demo takes {self._limits.visitors} visitors at a time, and is full. Try again in a while."
                )
        folder = self._folder / secrets.token_hex(16)
        return Visit(session, folder, Gallery(self._examples(), folder, self._limits.gallery_photos))

    @contextmanager
    def _changing(self, session: str) -> Iterator[_Presence]:
        with self._lock:
            presence = self._present.setdefault(session, _Presence())
            presence.seen = time.monotonic()
            yield presence


def _give_back_memory() -> None:
    gc.collect()
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has it, and only glibc needs it
            ctypes.CDLL(None).malloc_trim(0)
