"""What one photo costs a Ray node, the importing computer and the disk, on two nodes with the gallery on S3.

python -m benchmarks.cluster
"""

import json
import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.sets import PHOTOS
from reid_core import Catalog, Settings
from reid_core.catalog import upkeep
from reid_core.catalog.cluster import cluster
from reid_core.catalog.importing import import_entries
from reid_core.matching.matcher import Matcher
from reid_core.progress import silent
from reid_core.sources import read_source
from tests.cluster.servers import RAY_ON_LOOPBACK, ray_cluster, s3_server

SETS = {"nyala": (True, 128), "seals": (False, 32)}  # whether they are crops, and how many are timed
WARM_UP = 6


def cpu_seconds(root: psutil.Process) -> float:
    total = 0.0
    for process in root.children(recursive=True):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def size_of(folder: Path, pattern: str = "*") -> int:
    return sum(path.stat().st_size for path in folder.rglob(pattern) if path.is_file())


def measure(name: str, scratch: Path, address: str, nodes: psutil.Process) -> dict[str, object]:
    crops, count = SETS[name]
    entries = [each for each in read_source(PHOTOS / name / "labels.csv") if each.is_wanted][: WARM_UP + count]
    catalog = Catalog(scratch / name, Settings())
    catalog.move_gallery(f"s3://galleries/{name}")
    with cluster(address, catalog.folder) as examiner:
        catalog.import_photos(entries[:WARM_UP], crops, examiner=examiner)
        theirs, ours, wall = cpu_seconds(nodes), time.process_time(), time.perf_counter()
        report = import_entries(catalog.store, entries[WARM_UP:], name, crops, "benchmark", silent, None, examiner)
        theirs, ours, wall = cpu_seconds(nodes) - theirs, time.process_time() - ours, time.perf_counter() - wall
    assert catalog.fit
    indexing, animals = time.process_time(), catalog.animals()
    upkeep.encode(catalog.store, Matcher.empty(catalog.settings, catalog.fit), animals, catalog.settings)
    indexing = time.process_time() - indexing
    catalog.record.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    return {
        "set": name,
        "animals_a_photo": round(report.animals / count, 2),
        "wall_seconds": round(wall / count, 3),
        "node_cpu_seconds": round(theirs / count, 3),
        "importer_cpu_seconds": round(ours / count, 3),
        "indexing_cpu_seconds_an_animal": round(indexing / len(animals), 3),
        "original_kb": round(size_of(catalog.folder / "photos") / len(entries) / 1000),
        "record_kb": round(size_of(catalog.folder, "record.sqlite") / len(entries) / 1000),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, ray_cluster() as (head, node), s3_server(Path(folder, "s3")) as s3:
        os.environ |= RAY_ON_LOOPBACK | s3[1]
        for each in SETS:
            print(json.dumps(measure(each, Path(folder), head, node.parent())), flush=True)
