"""A COCO instance-segmentation set, with each mask exact and each animal's labels under `attributes`."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from annotations.formats.animal_table import BOX, animal_row
from annotations.formats.leaving_photos import LeavingPhoto, leaving_photos, photo_files
from annotations.formats.selection import Files, Selection
from annotations.formats.training_classes import keep_classified
from reid_core.catalog.queries import Animal
from reid_core.geometry import Region, Size


def coco_files(selection: Selection) -> Files:
    names, classes = keep_classified(selection)
    photos = {f"images/{photo.name}": photo for photo in leaving_photos(selection)}
    return {"annotations.json": _document(selection, photos, names, classes)} | photo_files(selection, photos)


def _document(
    selection: Selection, photos: dict[str, LeavingPhoto], names: list[str], classes: dict[int, int]
) -> Iterator[bytes]:
    """In ASCII, because pycocotools reads it in whatever encoding the computer prefers."""
    head = {
        "info": {"description": selection.catalog.folder.name, "contributor": "Resight"},
        "licenses": [],
        "categories": [{"id": at, "name": name, "supercategory": "animal"} for at, name in enumerate(names, 1)],
        "images": [_image(selection, path, photo) for path, photo in photos.items()],
    }
    yield json.dumps(head).removesuffix("}").encode() + b', "annotations": ['
    for at, animal in enumerate(selection.animals):
        selection.progress("Writing masks", at + 1, len(selection.animals))
        annotation = json.dumps(_annotation(selection, animal, classes[animal.id] + 1), separators=(",", ":"))
        yield f"{',' if at else ''}\n{annotation}".encode()
    yield b"]}\n"


def _image(selection: Selection, path: str, photo: LeavingPhoto) -> dict[str, Any]:
    (width, height), date = selection.photo_sizes[photo.id], photo.animals[0].date
    dated = {"date_captured": date.replace("T", " ")} if date else {}
    return {"id": photo.id, "file_name": path, "width": width, "height": height, **dated}


def _annotation(selection: Selection, animal: Animal, category: int) -> dict[str, Any]:
    region, size = selection.catalog.store.region(animal), selection.photo_sizes[animal.photo_id]
    labels = animal_row(selection, animal)
    return {
        "id": animal.id,
        "image_id": animal.photo_id,
        "category_id": category,
        "bbox": animal.box,
        "area": region.area,
        "iscrowd": 0,
        "segmentation": {"size": size[::-1], "counts": _run_lengths(region, size)},
        "attributes": {name: cell for name, cell in labels.items() if cell and name not in BOX},
    }


def _run_lengths(region: Region, size: Size) -> list[int]:
    """Down each column of the whole photo, background first."""
    (width, height), box = size, region.box
    columns = np.zeros((box.width, box.height + 2), bool)
    columns[:, 1:-1] = region.mask.T
    column, row = np.divmod(np.flatnonzero(columns[:, 1:] != columns[:, :-1]), box.height + 1)
    # A run that goes on at the top of the next column ends and starts at one place, which is no change.
    changes, times = np.unique((column + box.x) * height + row + box.y, return_counts=True)
    runs: list[int] = np.diff(changes[times == 1], prepend=0, append=width * height).tolist()
    return runs if runs[-1] else runs[:-1]
