"""How soon a correction reaches the search, and whether 1,000 of them wear a catalog down. On nyala's gallery.

python benchmarks/corrections.py [COUNT]
"""

import json
import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from sets import PHOTOS

from reid_core import Catalog, Settings
from reid_core.catalog.jobs import Repeater
from reid_core.geometry import Origin, Region
from reid_core.sources import read_source

TARGETS = {"save_to_search_s": 1.0, "search_ratio": 1.2, "disk_ratio": 2.0}


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def correct_one(catalog: Catalog, chance: random.Random, mask: bool) -> None:
    """A mask loses a strip at its top, or an animal changes its name."""
    animal = chance.choice(catalog.animals())
    if mask:
        region = catalog.store.region(animal)
        trimmed = region.mask & (np.arange(region.box.height) > 2)[:, None]
        catalog.correct().set_mask(animal, Region.from_mask(trimmed, region.box, Origin.PERSON) or region)
    else:
        catalog.correct().set_labels(animal, individual=chance.choice(catalog.individuals()).name)


def main(count: int) -> None:
    entries, chance = read_source(PHOTOS / "nyala" / "labels.csv"), random.Random(0)
    photos = [entry.load() for entry in entries if entry.role == "query"][:20]
    with tempfile.TemporaryDirectory() as scratch:
        catalog = Catalog(scratch, Settings())
        catalog.import_photos(entries, crops=True)
        queries = [(photo, catalog.identify(photo, crops=True).animals[0].chip) for photo in photos]

        def search_seconds() -> float:
            start = time.perf_counter()
            for photo, chip in queries * 2:
                catalog.match(photo, chip)
            return (time.perf_counter() - start) / len(queries) / 2

        def wait_for_correction() -> float:
            time.sleep(1)  # a quick annotator's pace
            start = time.perf_counter()
            correct_one(catalog, chance, mask=True)  # the slower kind
            catalog.match(*chance.choice(queries))
            return time.perf_counter() - start

        fresh_s, fresh_mb, gallery_mb = (
            search_seconds(),
            megabytes(catalog.folder),
            megabytes(catalog.folder / "gallery"),
        )
        worker = Repeater(catalog.catch_up)  # as in the app
        waits = [wait_for_correction() for _ in range(20)]
        for number in range(count - len(waits)):
            correct_one(catalog, chance, mask=number % 4 == 0)
            time.sleep(0.05)
        worker.stop()
        catalog.catch_up()
        worn_s, worn_mb = search_seconds(), megabytes(catalog.folder)
        result = {
            "save_to_search_s": round(median(waits), 2),
            "slowest_s": round(max(waits), 2),
            "fresh_search_s": round(fresh_s, 3),
            "search_ratio": round(worn_s / fresh_s, 2),
            "fresh_mb": round(fresh_mb),
            "disk_ratio": round(worn_mb / fresh_mb, 2),
            "features_kb_per_animal": round(1000 * gallery_mb / catalog.counts().animals),
            "problems": catalog.check(),
        }
    print(json.dumps({**result, "targets": TARGETS}))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
