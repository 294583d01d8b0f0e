"""Catalogs of tiny photos with plain masks, which need no model."""

import hashlib

import numpy as np

from reid_core import Catalog, Settings
from reid_core.catalog import edits
from reid_core.geometry import Box, Origin, Region
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import open_photo

LEFT, RIGHT = Box(2, 2, 20, 20), Box(36, 2, 20, 20)


def jpeg(seed):
    return to_jpeg(np.random.default_rng(seed).integers(0, 255, (48, 64, 3), np.uint8))


def region(box=LEFT, by_person=False):
    origin = Origin.PERSON if by_person else next(each for each in Origin if each != Origin.PERSON)
    return Region(box, np.ones(box.size[::-1], bool), origin, 1.0)


def add(catalog, seed, individual=None, where=None, **labels):
    photo = open_photo(jpeg(seed), f"{seed}.jpg")
    catalog.store.originals.keep(photo)
    with catalog.record.action(f"Added {photo.name}", "tester") as action:
        animal_id = edits.add_animal(action, edits.add_photo(action, photo), where or region())
        edits.set_labels(action, animal_id, {"individual": individual, **labels})
    return catalog.animal(animal_id)


def catalog_of(folder, names):
    """`names` by the photo's seed."""
    catalog = Catalog(folder, Settings())
    for seed, name in names.items():
        add(catalog, seed, name)
    return catalog


def names_of(catalog):
    return {animal.file: animal.individual for animal in catalog.animals()}


def fingerprint(folder):
    """SQLite's shared-memory file changes with every reader."""
    files = (path for path in folder.rglob("*") if path.is_file() and not path.name.endswith("-shm"))
    return {str(path): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
