"""A photo as people marked it, which is what a detector learns from, and how well a detector's finds agree with it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from reid_core.arrays import Rgb
from reid_core.geometry import Box, Region

SAME_BOX = 0.5  # IoU


@dataclass(frozen=True, eq=False)
class MarkedPhoto:
    rgb: Rgb = field(repr=False)  # a picture of `frame` at any size
    frame: Box  # all boxes are in its pixels
    boxes: Sequence[Box]
    classes: Sequence[int] = ()  # of each box, from 0; none if there is one class
    regions: Sequence[Region] = ()  # of each box; only a segmenter needs them
    doubtful: Sequence[Box] = ()  # may hold an animal that no one has checked: neither example nor background
    removed: Sequence[Box] = ()  # finds that a person took away


class Tally(NamedTuple):
    right: int
    found: int
    marked: int

    @property
    def recall(self) -> float:
        return self.right / max(1, self.marked)

    @property
    def precision(self) -> float:
        return self.right / max(1, self.found)

    @property
    def f1(self) -> float:
        """In percent."""
        return 200 * self.right / max(1, self.found + self.marked)


def tally(photos: Sequence[MarkedPhoto], finds: Sequence[Sequence[Box | Region]], least: float = SAME_BOX) -> Tally:
    """Each photo's finds come surest first. A mark counts for one find, and a find in a doubtful place for nothing."""
    right = found = 0
    for photo, its_finds in zip(photos, finds, strict=True):
        free = set(range(len(photo.boxes)))
        for find in its_finds:
            overlap, at = max(((_overlap(find, photo, at), at) for at in free), default=(0.0, -1))
            box = find if isinstance(find, Box) else find.box
            if overlap >= least:
                free.remove(at)
                right += 1
            found += overlap >= least or all(box.iou(other) < SAME_BOX for other in photo.doubtful)
    return Tally(right, found, sum(len(photo.boxes) for photo in photos))


def object_shares(photos: Sequence[MarkedPhoto]) -> np.ndarray:
    """Each box's size, as a share of its photo's longer side."""
    return np.array([box.area**0.5 / max(photo.frame.size) for photo in photos for box in photo.boxes])


def _overlap(find: Box | Region, photo: MarkedPhoto, at: int) -> float:
    if isinstance(find, Box):
        return find.iou(photo.boxes[at])
    shared = find.shared_area(photo.regions[at])
    return shared / (find.area + photo.regions[at].area - shared)
