"""Each open catalog's review queue, prepared in the background, and the people who sit at it."""

import threading
import time
import uuid
from dataclasses import dataclass, field

from cachetools import LRUCache

from annotations.review.review_queue import Match, ReviewQueue
from annotations.review.sitting import Sitting
from reid_core.catalog.jobs import Repeater
from reid_core.errors import ResightError
from resight.workbench.state.library import OpenCatalog
from resight.workbench.state.review_pictures import Pictures

MOST_DESKS = 32


@dataclass(eq=False)
class Desk:
    """One browser tab's."""

    sitting: Sitting
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    view: str | None = None
    sheet: list[Match] | None = None
    notice: str = ""


class Reviewing:
    def __init__(self, opened: OpenCatalog) -> None:
        self._opened = opened
        self.queue, self.pictures = ReviewQueue(opened.catalog), Pictures(opened.catalog)
        self.progress: tuple[str, int, int] | None = "Grouping the photos", 0, 1  # None when nothing is to be done
        self.started, self.failure = time.monotonic(), ""
        self._desks: LRUCache[str, Desk] = LRUCache(MOST_DESKS)
        Repeater(self._prepare)

    def desk(self, desk_id: str | None, author: str) -> Desk:
        with _lock:
            desk = self._desks.get(desk_id or "") or Desk(Sitting(self.queue, author))
            self._desks[desk.id], desk.sitting.author = desk, author
            return desk

    def _prepare(self) -> None:
        if self._must_wait():
            self._report("Waiting for the catalog's update", 0, 1)
            return
        try:
            self.queue.prepare(self._report)
            self.failure = ""
        except Exception as error:
            unexpected = "Working out candidates failed unexpectedly. The window that started Resight has details."
            self.failure = str(error) if isinstance(error, ResightError) else unexpected
            raise
        finally:
            self.progress = None

    def _must_wait(self) -> bool:
        """Each arrival outdates the searches, so during an import they are made only when the reviewers have none.

        One that brings names outdates them faster than they can be made.
        """
        opened = self._opened
        if opened.changing or not opened.busy:
            return opened.changing
        return opened.imports.bring_names() or any(map(self.queue.ready, self.queue.waiting()))

    def _report(self, stage: str, done: int, total: int) -> None:
        if self.progress is None:
            self.started = time.monotonic()
        self.progress = stage, done, total


_begun: dict[OpenCatalog, Reviewing] = {}
_lock = threading.Lock()


def reviewing(opened: OpenCatalog) -> Reviewing:
    """The first call starts the background work, which goes on when the tab is closed."""
    with _lock:
        if opened not in _begun:
            _begun[opened] = Reviewing(opened)
        return _begun[opened]
