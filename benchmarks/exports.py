"""How long each export takes at 50,000 animals and 4,000 individuals, from opening the catalog to the written file.

python benchmarks/exports.py [FORMAT...]

Formats that carry photos are timed without them. By default, coco, yolo and id-sheet are left out: they read every mask
or photo, so they are no table exports and have no target.
"""

import sys
import tempfile
import time
from pathlib import Path

from large_catalog import large_catalog

from annotations.formats import FORMATS, export_to
from reid_core import Catalog

TARGET_SECONDS = 10
CHOICES = {"occasion": "day", "species": "Equus quagga", "time_zone": "UTC+3", "photos": False}
NOT_TABLES = ("coco", "yolo", "id-sheet")


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = large_catalog(Path(scratch, "catalog")).folder
        print(f"{'format':14}{'seconds':>8}{'CPU':>6}{'target':>8}{'MB':>7}{'animals':>9}")
        for name in names:
            path = Path(scratch, name + (".zip" if FORMATS[name].several else FORMATS[name].suffix or ""))
            started, cpu_started = time.perf_counter(), time.process_time()
            report = export_to(Catalog(folder), name, path, "exact", **CHOICES)
            seconds, cpu = time.perf_counter() - started, time.process_time() - cpu_started
            target = "" if name in NOT_TABLES else TARGET_SECONDS
            print(
                f"{name:14}{seconds:8.1f}{cpu:6.1f}{target:>8}{path.stat().st_size / 1e6:7.1f}{report.animals:9,}",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:] or [name for name in FORMATS if name not in NOT_TABLES])
