"""How many animals are found in whole frames, and how good their masks are.

python benchmarks/frames.py
"""

import json
from collections import defaultdict
from functools import cache

import cv2
import numpy as np
from sets import PHOTOS, rows

from reid_core import Settings
from reid_core.geometry import Box, Region
from reid_core.media.photo import read_photo
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.finder import find_animals

LEAST_SHARE = 0.03  # of the photo, for a mask to be scored
TARGETS = {"boxes_found": 95, "mask_iou": 0.80}
# The table calls these two "cat", but each mask is a park bench and neither photo shows an animal.
BENCHES = {"images/000000000328.jpg", "images/000000000510.jpg"}


@cache
def regions(folder: str, file: str) -> list[Region]:
    return [chip.region for chip in find_animals(Frame(read_photo(PHOTOS / folder / file)), Settings(), False)]


def boxes_found() -> list[bool]:
    """At IoU 0.5, each found animal counting for one box."""
    found, used = [], defaultdict(set)
    for row in rows(PHOTOS / "frames-savanna" / "boxes.csv"):
        truth, taken = Box(*(int(row[side]) for side in Box._fields)), used[row["file"]]
        overlaps = [
            (truth.iou(each.box), at)
            for at, each in enumerate(regions("frames-savanna", row["file"]))
            if at not in taken
        ]
        overlap, at = max(overlaps, default=(0, -1))
        found.append(overlap >= 0.5)
        if found[-1]:
            taken.add(at)
    return found


def mask_overlaps() -> list[tuple[str, float]]:
    overlaps = []
    for row in rows(PHOTOS / "frames-masks" / "masks.csv"):
        truth = cv2.imread(str(PHOTOS / "frames-masks" / row["mask"]), cv2.IMREAD_GRAYSCALE) > 0
        if truth.mean() > LEAST_SHARE:
            masks = [each.within(Box(0, 0, *truth.shape[::-1])) for each in regions("frames-masks", row["file"])]
            overlaps.append(
                (row["file"], max(((each & truth).sum() / (each | truth).sum() for each in masks), default=0.0))
            )
    return overlaps


if __name__ == "__main__":
    found, overlaps = boxes_found(), mask_overlaps()
    animals = [overlap for file, overlap in overlaps if file not in BENCHES]
    result = {
        "boxes": len(found),
        "boxes_found": round(100 * float(np.mean(found)), 1),
        "animal_masks": len(animals),
        "mask_iou": round(float(np.mean(animals)), 3),
        "mask_iou_with_benches": round(float(np.mean([overlap for _, overlap in overlaps])), 3),
    }
    print(json.dumps({**result, "targets": TARGETS}))
