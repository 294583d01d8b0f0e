"""The memory of `resight import --crops` as the number of photos grows: python benchmarks/import_memory.py 500 5000"""

import argparse
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from reid_core.catalog.journal import READING
from reid_core.catalog.record import RECORD_FILE
from reid_core.geometry import fitted, resize, size_of
from reid_core.media.encode import to_jpeg
from reid_core.practice.herd import draw_photo

SHOTS, SIDE = 5, 160
SECONDS_BETWEEN_SAMPLES = 0.25
FLAT = 1.15  # the largest import's peak, as a multiple of the smallest's
COMMAND = "import sys; from resight.cli import main; sys.exit(main())"


@dataclass
class Run:
    peaks: dict[str, float] = field(default_factory=dict)  # MB of resident memory, by stage
    fifths: dict[int, float] = field(default_factory=dict)  # the peak in each fifth of the reading
    cpu_seconds: float = 0


def write_photos(folder: Path, count: int, named: bool) -> None:
    """One drawing serves an individual's shots, each cut a little differently."""
    for number in range(count):
        individual, shot = divmod(number, SHOTS)
        if not shot:
            drawing = draw_photo(individual, 0)[0]
        pixels = drawing[4 * shot :, 6 * shot :]
        path = folder / (f"Z{individual}" if named else "") / f"{number}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(to_jpeg(resize(pixels, fitted(size_of(pixels), SIDE))))


def stage_of(catalog: Path) -> tuple[str, int, int]:
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"{(catalog / RECORD_FILE).as_uri()}?mode=ro", uri=True)) as record,
    ):
        for stage, done, total in record.execute("SELECT stage, done, total FROM imports"):
            return stage, done, total
    return "Starting or ending", 0, 1


def measure(photos: Path, catalog: Path) -> Run:
    run, arguments = Run(), ["import", str(photos), "--catalog", str(catalog), "--crops"]
    process = psutil.Popen([sys.executable, "-c", COMMAND, *arguments], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            stage, done, total = stage_of(catalog)
            megabytes, run.cpu_seconds = process.memory_info().rss / 1e6, sum(process.cpu_times()[:2])
            run.peaks[stage] = max(run.peaks.get(stage, 0), megabytes)
            if stage == READING:
                fifth = min(5 * done // total, 4)
                run.fifths[fifth] = max(run.fifths.get(fifth, 0), megabytes)
        time.sleep(SECONDS_BETWEEN_SAMPLES)
    if process.returncode:
        raise SystemExit(f"The import ended with status {process.returncode}.")
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[500, 5000], help="numbers of photos")
    parser.add_argument("--unnamed", action="store_true", help="as from memory cards: no names, and so no fit")
    arguments, runs = parser.parse_args(), []
    for size in sorted(arguments.sizes):
        with tempfile.TemporaryDirectory() as scratch:
            write_photos(photos := Path(scratch, "photos"), size, not arguments.unnamed)
            runs.append(run := measure(photos, Path(scratch, "catalog")))
        print(f"{size} photos: peak {max(run.peaks.values()):.0f} MB, {run.cpu_seconds:.0f} CPU seconds")
        print("  through the reading:", " ".join(f"{each:.0f}" for each in run.fifths.values()), "MB")
        for stage, peak in run.peaks.items():
            print(f"  {stage}: {peak:.0f} MB", flush=True)
    if len(runs) > 1:
        first, last = runs[0].peaks, runs[-1].peaks
        print(f"Largest over smallest, while reading: {last[READING] / first[READING]:.2f} (target: {FLAT} at most)")
        print(f"Largest over smallest, in all: {max(last.values()) / max(first.values()):.2f} (target: {FLAT} at most)")


if __name__ == "__main__":
    main()
