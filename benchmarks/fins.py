"""Fins: accuracy through a real catalog, the time to trace and to rank, and what corrected traces teach.

python -m benchmarks.fins [speed] [teaching] [shark-fins] [dolphin-fins] [--train MINUTES] [--sheets DIR]
"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.sets import PHOTOS, rows
from reid_core import Catalog, Settings
from reid_core.catalog import edits
from reid_core.catalog.identification import FoundAnimal
from reid_core.geometry import Origin, Region, resize, size_of
from reid_core.matching.drawing import pattern_picture
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import read_photo
from reid_core.methods import FUSION
from reid_core.methods.base import View
from reid_core.methods.fin_curve.method import FinCurve
from reid_core.patterns.fin.edge_map import stock_judge
from reid_core.patterns.fin.tracing import EDGE_MODEL, Tracer, trace_of
from reid_core.segmentation.chip import Chip, Frame
from reid_core.segmentation.finder import find_animals
from reid_core.segmentation.foreground import foreground

SETTINGS = Settings("fin")
TARGETS = {"shark-fins": "target: top-1 55, top-10 85", "dolphin-fins": "no target"}
RANKED, SAMPLE, SHEET_COLUMNS, TILE = 10_000, 24, 8, 240


def sample() -> list[Chip]:
    gallery = [row for row in rows(PHOTOS / "shark-fins" / "labels.csv") if row["role"] == "gallery"]
    photos = (read_photo(PHOTOS / "shark-fins" / row["file"], row["file"]) for row in gallery[:SAMPLE])
    return [find_animals(Frame(photo), SETTINGS, crops=True)[0] for photo in photos]


def speed(chips: Sequence[Chip]) -> None:
    method = FinCurve(SETTINGS)
    curves, tracing, ranking = [method.describe(chip) for chip in chips], [], []
    gallery = method.enrolled([method.encode(curves[at % len(curves)]) for at in range(RANKED)])
    for chip, curve in zip(chips, curves, strict=True):
        began = time.process_time()
        Tracer(chip).automatic(stock_judge)
        traced = time.process_time()
        gallery.retrieve(curve, View(np.arange(RANKED), np.ones(RANKED, bool)))
        tracing.append(traced - began)
        ranking.append(time.process_time() - traced)
    print(f"Trace: median {np.median(tracing):.3f}, slowest {max(tracing):.3f} CPU s (target: 0.2)")
    print(f"fin-curve against {RANKED:,} rows: median {np.median(ranking):.2f} CPU s (target: 1)")


def teaching(chips: Sequence[Chip], folder: Path) -> None:
    """The catalog holds only rough masks. Traces made from the sharp ones stand in for corrections."""
    catalog = Catalog(folder, SETTINGS)
    for chip in chips:
        rough = foreground(chip.tokens().grids[-1], size_of(chip.rgb))[0]
        region = Region.from_mask(rough, chip.view, Origin.ROUGH)
        assert chip.photo and region
        catalog.store.originals.keep(chip.photo)
        with catalog.record.action("Added a fin", "benchmark") as action:
            edits.add_animal(
                action, edits.add_photo(action, chip.photo), replace(region, trace=trace_of(chip, SETTINGS))
            )
    began, ended = time.process_time(), [0.0]

    def note(stage: str, done: int, total: int) -> None:
        if stage == "Training":
            ended[0] = time.process_time()

    print(catalog.train(EDGE_MODEL, progress=note).message, f"Learned in {ended[0] - began:.1f} CPU s.")


def accuracy(name: str, folder: Path, minutes: float | None, sheets: Path | None) -> None:
    catalog, table = Catalog(folder, SETTINGS), PHOTOS / name / "labels.csv"
    catalog.import_photos(table, crops=True)
    if minutes:
        print(catalog.train("fin-network", minutes).message)
    queries = [row for row in rows(table) if row["role"] == "query"]
    found = [catalog.identify(table.parent / row["file"], crops=True, top=50).animals[0] for row in queries]
    print(f"{name}, {len(queries)} queries ({TARGETS[name]})")
    for method in (FUSION, FinCurve.name, *(["fin-network"] if minutes else [])):
        again = found if method == FUSION else [_by(catalog, each, method) for each in found]
        names = [[candidate.individual for candidate in each.candidates] for each in again]
        hits = [
            np.mean([row["individual"] in each[:top] for row, each in zip(queries, names, strict=True)])
            for top in (1, 10, 50)
        ]
        print(f"  {method}: top-1 {100 * hits[0]:.1f}, top-10 {100 * hits[1]:.1f}, top-50 {100 * hits[2]:.1f}")
    if sheets:
        _write_sheets([*map(catalog.store.chip, catalog.animals()), *(each.chip for each in found)], sheets / name)


def _by(catalog: Catalog, found: FoundAnimal, method: str) -> FoundAnimal:
    assert found.chip.photo
    return catalog.match(found.chip.photo, found.chip, method, top=50)


def _write_sheets(chips: Sequence[Chip], stem: Path) -> None:
    tiles = [resize(pattern_picture(chip, SETTINGS), (TILE, TILE)) for chip in chips]
    tiles += [np.zeros_like(tiles[0])] * (-len(tiles) % SHEET_COLUMNS)
    lines = [np.hstack(tiles[at : at + SHEET_COLUMNS]) for at in range(0, len(tiles), SHEET_COLUMNS)]
    stem.parent.mkdir(parents=True, exist_ok=True)
    for at in range(0, len(lines), 5):
        Path(f"{stem}-{at // 5 + 1}.jpg").write_bytes(to_jpeg(np.vstack(lines[at : at + 5])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["speed", "teaching", *TARGETS])
    parser.add_argument("--train", type=float, metavar="MINUTES", help="also train and score fin-network")
    parser.add_argument("--sheets", type=Path, help="a folder for contact sheets of the traces")
    options = parser.parse_args()
    chips = sample() if {"speed", "teaching"} & set(options.parts) else []
    with tempfile.TemporaryDirectory() as scratch:
        if "speed" in options.parts:
            speed(chips)
        if "teaching" in options.parts:
            teaching(chips, Path(scratch) / "teaching")
        for name in (name for name in TARGETS if name in options.parts):
            accuracy(name, Path(scratch) / name, options.train if name == "shark-fins" else None, options.sheets)


if __name__ == "__main__":
    main()
