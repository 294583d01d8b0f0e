"""A generated catalog of 50,000 animals, for timing screens and exports.

python benchmarks/large_catalog.py FOLDER

It is the practice herd, repeated under other names, dates and places. Each copy keeps a thirtieth of its patches, so it
says nothing of accuracy or of a real gallery's memory, and its originals are links that `check` would refuse.
"""

import hashlib
import shutil
import sys
import tempfile
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import cv2
import numpy as np

from annotations.formats.catalog_zip import copy_catalog
from reid_core import Catalog, Settings
from reid_core.catalog import queries
from reid_core.catalog.store import entry_shelves, feature_shelves
from reid_core.practice.herd import write_herd

ANIMALS, INDIVIDUALS, PLACES, BURST = 50_000, 4_000, 40, 3
BUILT = Path(tempfile.gettempdir()) / "resight-benchmarks" / "large-catalog"


def large_catalog(folder: Path) -> Catalog:
    """A copy of its own, of which a twentieth has no name. Only the first call builds it."""
    if not BUILT.is_dir():
        with tempfile.TemporaryDirectory() as scratch:
            _build(Path(scratch)).rename(BUILT)
    # The record is copied; the other files never change, so links will do.
    shutil.copytree(
        BUILT,
        folder,
        copy_function=lambda old, new: shutil.copy(old, new) if "sqlite" in old else Path(new).hardlink_to(old),
    )
    return Catalog(folder)


def _build(scratch: Path) -> Path:
    write_herd(scratch / "herd", individuals=4, shots=2)
    small = Catalog(scratch / "small", Settings())
    small.import_photos(scratch / "herd", crops=True)
    copy_catalog(small, scratch / "large")
    catalog, random = Catalog(scratch / "large"), np.random.default_rng(0)
    record, store, herd = catalog.record, catalog.store, catalog.animals()
    with record.action("Generated the animals", "benchmark") as action:
        names = [action.insert("individuals", name=f"Z{at:04}", key=f"z{at:04}") for at in range(INDIVIDUALS)]
        for number in range(ANIMALS - len(herd)):
            if number % BURST == 0:
                individual = None if random.random() < 0.05 else names[random.integers(INDIVIDUALS)]
                if number % (2 * BURST) == 0:  # two animals are met together
                    start = datetime(2022, 1, 1) + timedelta(minutes=int(random.integers(3 * 365 * 24 * 60)))
                    place = int(random.integers(PLACES))
                side = ("left", "right")[random.integers(2)]
            model, digest = herd[number % len(herd)], hashlib.sha256(str(number).encode()).hexdigest()
            (link := store.originals.path(digest, model.suffix)).parent.mkdir(exist_ok=True)
            link.hardlink_to(store.originals.path(model.digest, model.suffix))
            date, photo = (
                (start + timedelta(seconds=number % BURST)).isoformat(),
                queries.photos(record, "id = ?", model.photo_id)[0],
            )
            where = {"latitude": -1.2 - place // 8 * 0.031, "longitude": 35.1 + place % 8 * 0.027}
            size = {"width": photo.width, "height": photo.height}
            photo_id = action.insert(
                "photos", digest=digest, suffix=model.suffix, file=f"IMG_{number}.jpg", taken=date, **where, **size
            )
            mask_id = record.value(
                """INSERT INTO masks (key, x, y, width, height, origin, confidence, png)
                SELECT ?, x, y, width, height, origin, confidence, png FROM masks WHERE id = ? RETURNING id""",
                *(digest[:32], model.mask_id),
            )
            labels = {"side": side, "date": date, "place": f"Station {place}", "species": "Equus quagga"}
            encounter = f"E{number // BURST}" if individual else None
            action.insert(
                "animals", photo_id=photo_id, mask_id=mask_id, individual_id=individual, encounter=encounter, **labels
            )
    _fill_gallery(catalog, [animal.key for animal in herd])
    BUILT.parent.mkdir(exist_ok=True)
    record.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    return catalog.folder


def _fill_gallery(catalog: Catalog, herd: list[str]) -> None:
    store, settings, active = catalog.store, catalog.settings, catalog.store.active_fit()
    assert active
    features, entries = (
        store.read(each, set(herd)) for each in (feature_shelves(settings), entry_shelves(active.id, settings))
    )
    for each in entries.values():
        codes = each["patches"]
        each["patches"] = replace(codes, codes=codes.codes[::30], cells=codes.cells[::30], words=codes.words[::30])
    for each in features.values():
        body, flat = each["patches"], np.full((64, 64), 1, np.uint8)
        each["patches"] = replace(
            body, jpeg=cv2.imencode(".jpg", flat)[1], mask_png=cv2.imencode(".png", flat)[1], tokens=body.tokens[:2, :2]
        )
    animals = queries.identities(catalog.record)
    fit = store.fits.save(active.fit, [animal for animal in animals if animal.individual_id], settings)
    for start in range(0, len(animals), 5000):
        batch = [(animal, herd[(animal.id - 1) % len(herd)]) for animal in animals[start : start + 5000]]
        store.write(feature_shelves(settings), {animal.key: features[key] for animal, key in batch})
        store.write(
            entry_shelves(fit.id, settings), {animal.key: entries[key] for animal, key in batch if animal.individual_id}
        )
    catalog.record.rows("UPDATE settings SET fit = ?", fit.id)
    catalog.catch_up()


if __name__ == "__main__":
    large_catalog(Path(sys.argv[1]))
