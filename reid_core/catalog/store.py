"""A catalog's folder: its record, originals, gallery and fits, and the way from a recorded animal to its features."""

import hashlib
import threading
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from cachetools import LRUCache
from filelock import FileLock

from reid_core.catalog.files import Originals
from reid_core.catalog.fits import Fits, StoredFit
from reid_core.catalog.gallery import Gallery, Shelf
from reid_core.catalog.gallery_places import place_of
from reid_core.catalog.masks import load_mask
from reid_core.catalog.queries import Animal, StoredPhoto
from reid_core.catalog.record import Record
from reid_core.errors import BadFile
from reid_core.geometry import Region
from reid_core.media.photo import Photo
from reid_core.methods import Description, describe, methods_in
from reid_core.parallel import in_parallel
from reid_core.profiles import Settings
from reid_core.progress import Progress, silent
from reid_core.segmentation.chip import Chip, Frame, cut_chip

Shelves = dict[str, Shelf]  # by method


def feature_shelves(settings: Settings) -> Shelves:
    model = hashlib.sha256(settings.model.encode()).hexdigest()[:8]
    return {
        name: Shelf(f"{name}-v{method.edition(settings)}-{model}", method.features_type)
        for name, method in methods_in(settings).items()
    }


def entry_shelves(fit_id: str, settings: Settings) -> Shelves:
    return {name: Shelf(f"{name}-fit-{fit_id}", method.entry_type) for name, method in methods_in(settings).items()}


class Store:
    def __init__(self, folder: Path, record: Record) -> None:
        self.folder, self.record = folder, record
        self.originals, self.fits = Originals(folder), Fits(folder)
        self._gallery_at = cache(lambda address: Gallery(place_of(folder, address)))
        self.writer_lock = FileLock(folder / "writer.lock")  # its holder alone writes the gallery and the fits
        self._recent: LRUCache[tuple[str, Shelf], Any] = LRUCache(512)
        self._recent_lock = threading.Lock()

    @property
    def gallery(self) -> Gallery:
        """Wherever the record says that it is now."""
        return self._gallery_at(self.record.value("SELECT gallery FROM settings"))

    def photo(self, of: Animal | StoredPhoto) -> Photo:
        return self.originals.read(of.digest, of.suffix, of.file)

    def region(self, animal: Animal) -> Region:
        return load_mask(self.record, animal.mask_id)

    def chip(self, animal: Animal) -> Chip:
        return cut_chip(Frame(self.photo(animal)), self.region(animal), self.record.settings.model)

    def active_fit(self, settings: Settings | None = None) -> StoredFit | None:
        return self.fits.load(self.record.value("SELECT fit FROM settings"), settings or self.record.settings)

    def features(self, shelf: Shelf, keys: Collection[str]) -> dict[str, Any]:
        """By key, those that are at hand or stored."""
        found = self._at_hand(shelf, keys)
        return found | self.gallery.read(shelf, set(keys).difference(found))

    def describe(self, key: str, chip: Chip, settings: Settings, names: Iterable[str] | None = None) -> Description:
        """Keeps the features at hand, in case the animal is confirmed or searched for again."""
        shelves, description = feature_shelves(settings), {}
        for name in shelves if names is None else names:
            description[name] = self._at_hand(shelves[name], [key]).get(key) or describe(chip, settings, [name])[name]
        self.keep_at_hand(key, description, settings)
        return description

    def keep_at_hand(self, key: str, description: Description, settings: Settings) -> None:
        shelves = feature_shelves(settings)
        with self._recent_lock:
            self._recent.update({(key, shelves[name]): features for name, features in description.items()})

    def descriptions(
        self, animals: Sequence[Animal], settings: Settings, progress: Progress = silent
    ) -> dict[str, Description]:
        """By key, from the gallery or else computed. An animal whose original is lost is left out."""
        keys, shelves = {animal.key for animal in animals}, feature_shelves(settings)
        held = {name: self.features(shelf, keys) for name, shelf in shelves.items()}
        found = {key: {name: items[key] for name, items in held.items() if key in items} for key in keys}

        def complete(animal: Animal) -> None:
            with suppress(BadFile):  # `check` reports it
                chip = cut_chip(Frame(self.photo(animal)), self.region(animal), settings.model)
                found[animal.key] |= self.describe(animal.key, chip, settings, shelves.keys() - found[animal.key])

        lacking = [animal for animal in animals if len(found[animal.key]) < len(shelves)]
        list(in_parallel(complete, lacking, "Describing animals", progress))
        return {animal.key: found[animal.key] for animal in animals if len(found[animal.key]) == len(shelves)}

    def _at_hand(self, shelf: Shelf, keys: Iterable[str]) -> dict[str, Any]:
        with self._recent_lock:
            return {key: self._recent[key, shelf] for key in keys if (key, shelf) in self._recent}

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
