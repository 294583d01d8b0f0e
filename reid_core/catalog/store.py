"""A catalog's folder: its record, originals, gallery and fits, and the way from a recorded animal to its features."""

import hashlib
import threading
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from cachetools import LRUCache
from filelock import FileLock

from reid_core.catalog.files import Originals
from reid_core.catalog.fits import Fits, StoredFit
from reid_core.catalog.gallery import Gallery, Shelf
from reid_core.catalog.masks import load_mask
from reid_core.catalog.queries import Animal, StoredPhoto
from reid_core.catalog.record import Record
from reid_core.errors import BadFile
from reid_core.geometry import Region
from reid_core.media.photo import Photo
from reid_core.methods import METHODS, Description, describe
from reid_core.parallel import in_parallel
from reid_core.profiles import Settings
from reid_core.progress import Progress, silent
from reid_core.segmentation.chip import Chip, Frame, cut_chip

Shelves = dict[str, Shelf]  # by method


def feature_shelves(settings: Settings) -> Shelves:
    model = hashlib.sha256(settings.model.encode()).hexdigest()[:8]
    return {name: Shelf(f"{name}-v{method.version}-{model}", method.features_type) for name, method in METHODS.items()}


def entry_shelves(fit_id: str) -> Shelves:
    return {name: Shelf(f"{name}-fit-{fit_id}", method.entry_type) for name, method in METHODS.items()}


class Store:
    def __init__(self, folder: Path, record: Record) -> None:
        self.folder, self.record = folder, record
        self.originals, self.gallery, self.fits = Originals(folder), Gallery(folder), Fits(folder)
        self.writer_lock = FileLock(folder / "writer.lock")  # its holder alone writes the gallery and the fits
        self._recent: LRUCache[tuple[str, str], Description] = LRUCache(128)
        self._recent_lock = threading.Lock()

    def photo(self, of: Animal | StoredPhoto) -> Photo:
        return self.originals.read(of.digest, of.suffix, of.file)

    def region(self, animal: Animal) -> Region:
        return load_mask(self.record, animal.mask_id)

    def chip(self, animal: Animal) -> Chip:
        return cut_chip(Frame(self.photo(animal)), self.region(animal), self.record.settings.model)

    def active_fit(self) -> StoredFit | None:
        return self.fits.load(self.record.value("SELECT fit FROM settings"), self.record.settings)

    def recent(self, keys: Iterable[str], settings: Settings) -> dict[str, Description]:
        with self._recent_lock:
            return {key: self._recent[key, settings.model] for key in keys if (key, settings.model) in self._recent}

    def describe(self, key: str, chip: Chip, settings: Settings) -> Description:
        """Keeps the features at hand, in case the animal is confirmed or searched for again."""
        description = self.recent([key], settings).get(key) or describe(chip, settings)
        with self._recent_lock:
            self._recent[key, settings.model] = description
        return description

    def descriptions(
        self, animals: Sequence[Animal], settings: Settings, progress: Progress = silent
    ) -> dict[str, Description]:
        """By key, from the gallery or else computed. An animal whose original is lost is left out."""
        found = self.recent([animal.key for animal in animals], settings)
        found |= self.read(feature_shelves(settings), {animal.key for animal in animals} - set(found))

        def compute(animal: Animal) -> dict[str, Description]:
            try:
                chip = cut_chip(Frame(self.photo(animal)), self.region(animal), settings.model)
            except BadFile:  # `check` reports it
                return {}
            return {animal.key: self.describe(animal.key, chip, settings)}

        for computed in in_parallel(
            compute, [a for a in animals if a.key not in found], "Describing animals", progress
        ):
            found |= computed
        return found

    def keys(self, shelves: Shelves) -> set[str]:
        """Those that every one of the shelves holds."""
        return set.intersection(*(set(self.gallery.keys(shelf)) for shelf in shelves.values()))

    def read(self, shelves: Shelves, keys: set[str]) -> dict[str, dict[str, Any]]:
        by_method = {name: self.gallery.read(shelf, keys) for name, shelf in shelves.items()}
        complete = keys.intersection(*by_method.values())
        return {key: {name: items[key] for name, items in by_method.items()} for key in complete}

    def write(self, shelves: Shelves, items: Mapping[str, Mapping[str, Any]]) -> None:
        if items:
            with self.writer_lock:
                for name, shelf in shelves.items():
                    self.gallery.write(shelf, {key: item[name] for key, item in items.items()})
