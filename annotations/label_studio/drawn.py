"""An animal as Label Studio shows it, on a downscaled copy of its photo."""

import base64
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from annotations.label_studio.interface import OTHER_SIDE, SIDES
from reid_core.arrays import Mask
from reid_core.catalog import queries
from reid_core.catalog.masks import load_mask
from reid_core.catalog.queries import StoredPhoto
from reid_core.catalog.record import Record
from reid_core.geometry import Box, Origin, Region, Size, fitted, resize_mask
from reid_core.media.encode import to_png

COPY_SIDE = 1600
DIGEST_LENGTH = 32

Outline = tuple[int | None, int | None, str | None, str | None]  # animal id, mask id, individual, side


@dataclass(frozen=True, eq=False)
class Drawn:
    id: str  # of the region
    mask: Mask  # over the whole copy
    individual: str | None = None
    side: str | None = None
    animal_id: int | None = None
    mask_id: int | None = None  # the full-size mask that `mask` stands for

    @property
    def outline(self) -> Outline:
        return self.animal_id, self.mask_id, self.individual, self.side

    def overlap(self, other: "Drawn") -> float:
        return int(np.count_nonzero(self.mask & other.mask)) / max(1, int(np.count_nonzero(self.mask | other.mask)))


def copy_name(photo: StoredPhoto) -> str:
    """The server keeps it in the task's image address, so a task tells its photo from the moment it exists."""
    return f"resight-{photo.digest[:DIGEST_LENGTH]}.jpg"


def photo_id_at(record: Record, image_address: str) -> int | None:
    found = re.search(f"resight-([0-9a-f]{{{DIGEST_LENGTH}}})", image_address)
    sql = "SELECT id FROM photos WHERE digest BETWEEN ?1 AND ?1 || 'g'"
    return record.value(sql, found[1]) if found else None


def whole(photo: StoredPhoto) -> Box:
    return Box(0, 0, photo.width, photo.height)


def copy_size(photo: StoredPhoto) -> Size:
    return fitted(whole(photo).size, COPY_SIDE)


def shown_side(side: str | None) -> str | None:
    return side if side is None or side in SIDES else OTHER_SIDE


def small_mask(record: Record, photo: StoredPhoto, mask_id: int) -> Mask:
    return load_mask(record, mask_id).within(whole(photo), copy_size(photo))


def drawn_animals(record: Record, photo: StoredPhoto) -> list[Drawn]:
    """From left to right."""
    return [
        Drawn(
            f"animal-{animal.id}",
            small_mask(record, photo, animal.mask_id),
            animal.individual,
            shown_side(animal.side),
            animal.id,
            animal.mask_id,
        )
        for animal in queries.animals(record, "photo_id = ?", photo.id, order="x, id")
    ]


def full_region(record: Record, photo: StoredPhoto, before: Drawn, mask: Mask) -> Region:
    """`mask` at full size. Wherever the annotator left `before` alone, its full-size pixels are kept."""
    view = whole(photo)
    full = resize_mask(mask, view.size)
    if before.mask_id is not None:
        # One pixel wider, or an erased part would leave the rim that was too thin to show in the copy.
        touched = cv2.dilate((mask != before.mask).view(np.uint8), np.ones((3, 3), np.uint8)) > 0
        patched = np.where(resize_mask(touched, view.size), full, load_mask(record, before.mask_id).within(view))
        full = patched if patched.any() else full
    region = Region.from_mask(full, view, Origin.PERSON)
    assert region is not None  # an empty mask is read as a deletion
    return region


def to_json(regions: Sequence[Drawn]) -> str:
    return json.dumps([vars(each) | {"mask": base64.b64encode(to_png(each.mask)).decode()} for each in regions])


def from_json(text: str) -> list[Drawn]:
    def decoded(png: str) -> Mask:
        return cv2.imdecode(np.frombuffer(base64.b64decode(png), np.uint8), cv2.IMREAD_GRAYSCALE) > 0

    return [Drawn(**each | {"mask": decoded(each["mask"])}) for each in json.loads(text)]
