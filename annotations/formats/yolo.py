"""An Ultralytics segmentation set. `animals.csv` beside it has a row of labels for each line of the label files."""

from collections.abc import Iterator
from pathlib import PurePosixPath

import cv2
import numpy as np
import yaml

from annotations.formats.animal_table import animal_row, animal_table
from annotations.formats.csv_sheet import as_sheet
from annotations.formats.encounters import day_of
from annotations.formats.leaving_photos import LeavingPhoto, leaving_photos, photo_files
from annotations.formats.selection import Files, Selection
from annotations.formats.training_classes import keep_classified
from reid_core.arrays import Mask
from reid_core.geometry import Region, Size

VALIDATION_EVERY = 5


def yolo_files(selection: Selection) -> Files:
    names, classes = keep_classified(selection)
    photos = _split(leaving_photos(selection))
    validation = "images/val" if any(path.startswith("images/val/") for path in photos) else "images/train"
    if validation == "images/train":
        selection.notes.append("All photos are of one day or encounter, so the training photos also validate.")
    settings = {
        "train": "images/train",
        "val": validation,
        "classes": selection.choices.classes,
        "names": dict(enumerate(names)),
    }
    rows = [animal_row(selection, each) | {"file": path} for path, photo in photos.items() for each in photo.animals]
    files: Files = {
        "data.yaml": [yaml.safe_dump(settings, sort_keys=False).encode()],
        "animals.csv": [as_sheet(animal_table(selection, rows))],
    }
    for path, photo in photos.items():
        label_path = PurePosixPath(path.replace("images/", "labels/", 1)).with_suffix(".txt")
        files[str(label_path)] = _label_lines(selection, photo, classes)
    return files | photo_files(selection, photos)


def _split(photos: list[LeavingPhoto]) -> dict[str, LeavingPhoto]:
    """By path. A day's photos, or else an encounter's, stay together, so that no burst is on both sides."""
    groups: dict[object, int] = {}
    by_path = {}
    for photo in photos:
        first = photo.animals[0]
        key = day_of(first) or ((first.encounter, first.individual_id) if first.encounter else photo.id)
        part = "val" if groups.setdefault(key, len(groups)) % VALIDATION_EVERY == 1 else "train"
        by_path[f"images/{part}/{photo.name}"] = photo
    return by_path


def _label_lines(selection: Selection, photo: LeavingPhoto, classes: dict[int, int]) -> Iterator[bytes]:
    for animal in photo.animals:
        points = _polygon(selection.catalog.store.region(animal), selection.photo_sizes[photo.id]).ravel().tolist()
        yield (f"{classes[animal.id]}{' %.6f' * len(points)}\n" % tuple(points)).encode()


def _polygon(region: Region, size: Size) -> np.ndarray:
    """In fractions of the photo. Outlines run through pixels' middles, so it is stretched to reach the box's edges."""
    box, outline = region.box, _outline(region.mask)
    if len(outline) < 3 or min(box.size) < 2:
        return np.array([box[:2], (box.right, box.y), (box.right, box.bottom), (box.x, box.bottom)]) / size
    return (outline / np.subtract(box.size, 1) * box.size + box[:2]) / size


def _outline(mask: Mask) -> np.ndarray:
    """One closed line, as the format demands: each further part or hole is reached along a seam without width."""
    lines, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    outline, *others = sorted((line[:, 0] for line in lines), key=len, reverse=True)
    for other in others:
        here = int(np.square(outline - other.mean(0)).sum(1).argmin())
        there = int(np.square(other - outline[here]).sum(1).argmin())
        outline = np.concatenate([outline[: here + 1], other[there:], other[: there + 1], outline[here:]])
    return outline
