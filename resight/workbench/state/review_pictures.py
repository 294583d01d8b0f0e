"""Pictures and heatmaps for review, made in the background so that no key press waits for one."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
from cachetools import LRUCache

from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import Animal
from reid_core.errors import BadFile
from reid_core.matching.evidence import Evidence
from reid_core.media.encode import to_jpeg
from reid_core.segmentation.chip import Frame

SIDE = 1400
MOST_KEPT = 256


class Pictures:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._lock = catalog, threading.Lock()
        self._made: LRUCache[Hashable, Future[Any]] = LRUCache(MOST_KEPT)
        self._urgent, self._extra, self._heat = (ThreadPoolExecutor(threads) for threads in (2, 1, 1))

    def picture(self, animal: Animal, urgent: bool) -> Future[bytes]:
        return self._once(animal.key, self._urgent if urgent else self._extra, lambda: self._picture(animal))

    def heatmaps(self, own: Animal, other: Animal) -> Future[tuple[bytes, bytes] | None]:
        return self._once((own.key, other.key), self._heat, lambda: self._heatmaps(own, other))

    def _once(self, key: Hashable, workers: ThreadPoolExecutor, make: Callable[[], Any]) -> Future[Any]:
        with self._lock:
            if key not in self._made:
                self._made[key] = workers.submit(make)
            return self._made[key]

    def _picture(self, animal: Animal) -> bytes:
        """Plain grey if the original is lost, which `resight check` reports."""
        try:
            frame = Frame(self._catalog.store.photo(animal))
            return to_jpeg(frame.picture(frame.view_of(self._catalog.store.region(animal)), SIDE), 85)
        except BadFile:
            return to_jpeg(np.full((200, 300), 128, np.uint8))

    def _heatmaps(self, own: Animal, other: Animal) -> tuple[bytes, bytes] | None:
        try:
            found, chip = self._catalog.review(own, top=0), self._catalog.store.chip(other)
        except BadFile:
            return None
        if not found.gallery or not found.ranking or other.key not in found.gallery.keys:
            return None
        left, right = Evidence(found.chip, chip, found.ranking, found.gallery.keys.index(other.key)).heatmaps()
        return to_jpeg(left), to_jpeg(right)
