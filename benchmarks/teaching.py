"""How well a taught finder and a YOLO find dolphins' fins in boat-survey frames, and how long they take.

python benchmarks/teaching.py [--only finder|yolo] [--pictures DIR]

Frames are in the order of their names, which are hashes. Each detector runs at the default threshold.
"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sets import PHOTOS, rows

from reid_core import Settings
from reid_core.geometry import Box
from reid_core.learning.training.watching import Run
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import read_photo
from reid_core.models.embedder import load_embedder
from reid_core.segmentation.box_picture import CHECKED, SEEN, with_boxes
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.finder import TAUGHT_SIDE
from reid_core.segmentation.marked import MarkedPhoto, tally
from reid_core.segmentation.token_finder.recipe import FinderRecipe
from reid_core.segmentation.token_finder.teaching import teach_finder
from reid_core.segmentation.yolo.recipe import YoloRecipe
from reid_core.segmentation.yolo.training import train_yolo

SETTINGS = Settings()
TARGETS = {"recall": 0.85, "precision": 0.8}  # for a finder taught on 10 frames


def frames() -> list[MarkedPhoto]:
    boxes = defaultdict(list)
    for row in rows(PHOTOS / "frames-dolphin" / "boxes.csv"):
        boxes[row["file"]].append(Box(*(int(row[side]) for side in Box._fields)))
    opened = {file: Frame(read_photo(PHOTOS / "frames-dolphin" / file)) for file in sorted(boxes)}
    return [MarkedPhoto(each.picture(each.box, TAUGHT_SIDE), each.box, boxes[file]) for file, each in opened.items()]


@contextmanager
def timed(result: dict[str, Any], what: str, count: int = 1) -> Iterator[None]:
    wall, cpu = time.monotonic(), time.process_time()
    yield
    result[f"{what}_seconds"] = round((time.monotonic() - wall) / count, 2)
    result[f"{what}_cpu_seconds"] = round((time.process_time() - cpu) / count, 2)


def figures(photos: Sequence[MarkedPhoto], finds: Sequence[list[tuple[Box, float]]]) -> dict[str, Any]:
    result = tally(photos, [[box for box, _ in found] for found in finds])
    return {**result._asdict(), "recall": round(result.recall, 3), "precision": round(result.precision, 3)}


def measure(
    kind: str, name: str, taught: list[MarkedPhoto], asked: list[MarkedPhoto], also: int, pictures: Path | None
) -> None:
    """`also` is a number of frames at the end of `asked` that are scored on their own too."""
    result: dict[str, Any] = {"detector": kind, "taught_on": name}
    with timed(result, "training"):
        if kind == "yolo":
            network: Any = train_yolo(taught, YoloRecipe(), Run())
        else:
            network = teach_finder(taught, FinderRecipe(), SETTINGS.model, SETTINGS.threshold, Run())[0]
    with timed(result, "frame", len(asked)):
        finds = [network.boxes(photo.rgb, photo.frame, SETTINGS.threshold) for photo in asked]
    result[f"other_{len(asked)}"] = figures(asked, finds)
    if also:
        result[f"last_{also}"] = figures(asked[-also:], finds[-also:])
    print(json.dumps(result | ({"targets": TARGETS} if len(taught) == 10 else {})), flush=True)
    for number, (photo, found) in enumerate(zip(asked, finds, strict=True) if pictures else ()):
        boxes = [(box, "", CHECKED) for box in photo.boxes] + [(box, f"{value:.2f}", SEEN) for box, value in found]
        path = Path(pictures or "", f"{kind} {name} {number:02}.jpg")
        path.write_bytes(to_jpeg(with_boxes(photo.rgb, photo.frame, boxes)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("finder", "yolo"))
    parser.add_argument("--pictures", type=Path, help="an existing folder, for each frame with its boxes")
    arguments, photos = parser.parse_args(), frames()
    load_embedder(SETTINGS.model)
    if arguments.only != "yolo":
        measure("finder", "first 10", photos[:10], photos[10:], 12, arguments.pictures)
        measure("finder", "last 10", photos[-10:], photos[:-10], 0, arguments.pictures)
    if arguments.only != "finder":
        measure("yolo", "first 36", photos[:36], photos[36:], 0, arguments.pictures)
