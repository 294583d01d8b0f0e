"""The gallery in memory, checked against the record before every search."""

import threading
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from reid_core.catalog import queries, upkeep
from reid_core.catalog.queries import Animal
from reid_core.catalog.store import Store, entry_shelves
from reid_core.matching.matcher import Matcher
from reid_core.methods.base import View
from reid_core.profiles import Settings
from reid_core.progress import Progress, silent

MOST_DEAD_ROWS = 0.1  # as a share of all; they cost search time until the index is loaded afresh
MOST_IMPROVISED = 16  # animals encoded on the spot; more than that are stored first
LOADED_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class Snapshot:
    store: Store
    settings: Settings
    fit_id: str
    matcher: Matcher
    keys: list[str]  # of each row
    animals: list[Animal | None]  # of each row; None once it is removed, unnamed or its mask is replaced
    revision: int | None = None  # of the record, as it was read

    def view(self, without: int | Collection[int] | None = None) -> View:
        """`without` is the id of a photo, or several: none of its animals can be another of them, or find itself."""
        photos = without if isinstance(without, Collection) else [without]
        individuals = np.array([animal.individual_id if animal else -1 for animal in self.animals], np.int64)
        allowed = np.array([animal is not None and animal.photo_id not in photos for animal in self.animals], bool)
        return View(individuals, allowed, self._stored)

    def _stored(self, method: str, rows: list[int]) -> dict[int, object]:
        animals = {row: animal for row in rows if (animal := self.animals[row])}
        entries = self.store.gallery.read(
            entry_shelves(self.fit_id, self.settings)[method], {each.key for each in animals.values()}
        )
        missing = [animal for animal in animals.values() if animal.key not in entries]
        entries |= {
            key: each[method] for key, each in upkeep.encode(self.store, self.matcher, missing, self.settings).items()
        }
        return {row: entries[animal.key] for row, animal in animals.items() if animal.key in entries}


class Searcher:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._snapshot: Snapshot | None = None
        self._revision: int | None = None

    def current(self, progress: Progress = silent) -> Snapshot | None:
        """None while no animal is named. A few changes only add and hide rows, so that no one waits for an index."""
        with self._lock:
            if (revision := self._store.record.revision) != self._revision:
                old = self._snapshot
                usable = old and old.settings == self._store.record.settings
                self._snapshot = (self._caught_up(old) if old and usable else None) or self._loaded(progress)
                self._revision = revision
            return self._snapshot

    def renew(self, progress: Progress = silent) -> None:
        """After a new fit, or many removals, loads the gallery afresh. Searches go on with the old one meanwhile."""
        if (old := self.current(progress)) is None:
            return
        refitted = old.fit_id != self._store.record.value("SELECT fit FROM settings")
        if refitted or old.animals.count(None) > 1 + MOST_DEAD_ROWS * len(old.keys):
            fresh = self._loaded(progress)
            with self._lock:
                self._snapshot, self._revision = fresh, None

    def forget(self) -> None:
        """The next search loads the gallery afresh, with the newest fit."""
        with self._lock:
            self._snapshot = self._revision = None

    def _loaded(self, progress: Progress) -> Snapshot | None:
        """From the gallery, which is mended first if it is far behind the record."""
        store = self._store
        if not store.record.value("SELECT 1 FROM live_animals WHERE individual_id IS NOT NULL LIMIT 1"):
            return None
        if store.gallery.names() and (snapshot := self._from_active_fit(MOST_IMPROVISED)):
            return snapshot
        progress("Updating the gallery", 0, 1)
        with store.writer_lock:
            upkeep.refresh(store, progress)
            return self._from_active_fit(np.inf)

    def _from_active_fit(self, most_improvised: float) -> Snapshot | None:
        settings = self._store.record.settings
        if (active := self._store.active_fit(settings)) is None:
            return None
        return self._caught_up(
            Snapshot(self._store, settings, active.id, Matcher.empty(settings, active.fit), [], []), most_improvised
        )

    def _caught_up(self, old: Snapshot, most_improvised: float = MOST_IMPROVISED) -> Snapshot | None:
        store, revision = self._store, self._store.record.revision
        if old.revision is None:
            present = queries.animals(store.record, "individual_id IS NOT NULL")
        else:
            changed = queries.changed_since(store.record, old.revision)
            present = [animal for animal in old.animals if animal and animal.id not in changed]
            present += queries.animals_among(store.record, changed)
        named = {animal.key: animal for animal in present if animal.individual_id}
        new, matcher, keys = (
            sorted(set(named).difference(old.keys), key=lambda key: named[key].id),
            old.matcher,
            old.keys,
        )
        for start in range(0, len(new), LOADED_AT_ONCE):
            batch = new[start : start + LOADED_AT_ONCE]
            entries = store.read(entry_shelves(old.fit_id, old.settings), set(batch))
            missing = [named[key] for key in batch if key not in entries]
            if (most_improvised := most_improvised - len(missing)) < 0:
                return None
            entries |= upkeep.encode(store, matcher, missing, old.settings)
            added = [key for key in batch if key in entries]
            keys, matcher = keys + added, matcher.enrolled([entries[key] for key in added])
        animals = [named.get(key) for key in keys]
        # An animal whose original is lost is looked for again at the next change.
        whole = sum(map(bool, animals)) == len(named)
        caught_up = replace(old, matcher=matcher, keys=keys, animals=animals, revision=revision if whole else None)
        return caught_up if any(animals) else None
