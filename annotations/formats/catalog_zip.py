"""Some of a catalog's animals as a catalog of their own, in a ZIP."""

import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from annotations.formats.bare_photo import bare_photo
from reid_core.catalog import edits
from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import Animal

LABELS = ("individual", "side", "species", "encounter", "date")


def write_catalog_zip(catalog: Catalog, animals: Sequence[Animal], path: Path, author: str, locations: bool) -> None:
    """It unpacks to a folder named like the ZIP. Only with `locations` are the photos the originals, GPS and all."""
    with tempfile.TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True) as scratch:
        copy = Catalog(Path(scratch, "open"), create_with=catalog.settings)
        for _, group in groupby(sorted(animals, key=attrgetter("photo_id", "id")), attrgetter("photo_id")):
            _add_photo(catalog, list(group), copy, author, locations)
        copy.catch_up()
        copy_catalog(copy, folder := Path(scratch, path.stem))
        with zipfile.ZipFile(path, "w") as archive:
            for file in sorted(folder.rglob("*")):
                archive.write(file, file.relative_to(scratch))


def copy_catalog(catalog: Catalog, folder: Path) -> None:
    """Of an open catalog that nobody is changing."""
    record = catalog.record
    shutil.copytree(catalog.folder, folder, ignore=shutil.ignore_patterns(f"{record.path.name}*", "*.lock"))
    record.rows("VACUUM INTO ?", str(folder / record.path.name))


def _add_photo(source: Catalog, animals: list[Animal], target: Catalog, author: str, locations: bool) -> None:
    photo = source.store.photo(animals[0])
    photo = photo if locations else bare_photo(photo)
    target.store.originals.keep(photo)
    with target.record.action(f"Added {photo.name}", author) as action:
        photo_id = edits.add_photo(action, photo)
        for animal in animals:
            animal_id = edits.add_animal(action, photo_id, source.store.region(animal))
            edits.set_labels(action, animal_id, {label: getattr(animal, label) for label in LABELS})
