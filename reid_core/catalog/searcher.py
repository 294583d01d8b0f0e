"""The gallery in memory, checked against the record before every search."""

import threading
from dataclasses import dataclass

import numpy as np

from reid_core.catalog import queries, upkeep
from reid_core.catalog.queries import Animal
from reid_core.catalog.store import Store, entry_shelves
from reid_core.matching.matcher import Matcher
from reid_core.methods.base import View
from reid_core.progress import Progress, silent

MOST_DEAD_ROWS = 0.1  # as a share of the live ones; they cost search time until the index is reloaded
MOST_IMPROVISED = 16  # animals encoded on the spot; more than that are stored first


@dataclass(frozen=True, eq=False)
class Snapshot:
    fit_id: str
    matcher: Matcher
    keys: list[str]  # of each row
    animals: list[Animal | None]  # of each row; None once it is removed, unnamed or its mask is replaced

    def view(self, without: int | None = None) -> View:
        """`without` is the id of a photo: none of its animals can be another of them, or find itself."""
        individuals = np.array([animal.individual_id if animal else -1 for animal in self.animals], np.int64)
        return View(
            individuals, np.array([animal is not None and animal.photo_id != without for animal in self.animals], bool)
        )


class Searcher:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._snapshot: Snapshot | None = None
        self._seen: tuple[int, str | None] | None = None

    def current(self, progress: Progress = silent) -> Snapshot | None:
        """None while no animal is named."""
        record = self._store.record
        with self._lock:
            now = record.revision, record.value("SELECT fit FROM settings")
            if now != self._seen:
                self._snapshot = self._caught_up(progress, may_mend=True)
                self._seen = now
            return self._snapshot

    def _caught_up(self, progress: Progress, may_mend: bool) -> Snapshot | None:
        store, old = self._store, self._snapshot
        settings = store.record.settings
        named = {animal.key: animal for animal in queries.animals(store.record, "individual_id IS NOT NULL")}
        if not named:
            return None
        if active := store.active_fit():
            if old and old.fit_id == active.id and len(set(old.keys) - set(named)) <= 1 + MOST_DEAD_ROWS * len(named):
                matcher, keys = old.matcher, old.keys
            else:
                matcher, keys = Matcher.empty(settings, active.fit), []
            new = set(named).difference(keys)
            entries = store.read(entry_shelves(active.id), new)
            missing = [named[key] for key in new.difference(entries)]
            if len(missing) <= MOST_IMPROVISED or not may_mend:
                entries |= upkeep.encode(store, matcher, missing, settings)
                added = [key for key in named if key in entries]
                keys = keys + added
                matcher = matcher.enrolled([entries[key] for key in added])
                return Snapshot(active.id, matcher, keys, [named.get(key) for key in keys]) if keys else None
        if not may_mend:
            return None
        progress("Updating the gallery", 0, 1)
        with store.writer_lock:
            upkeep.refresh(store, progress)
            return self._caught_up(progress, may_mend=False)
