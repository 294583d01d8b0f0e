"""How good a mask is after each of three simulated clicks, each at the centre of the largest error.

python benchmarks/clicks.py

The clicks start from the automatic mask, as a user meets it (from nothing if the animal was missed), and from nothing.
"""

import json

import cv2
import numpy as np
from frames import BENCHES, LEAST_SHARE, regions
from sets import PHOTOS, rows

from reid_core.arrays import Mask
from reid_core.geometry import Box, Region
from reid_core.media.photo import read_photo
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.interactive import MaskDraft, Spot

CLICKS = 3
TARGET = 0.88
MISSED_BELOW = 0.1  # IoU


def pixels(region: Region | None, truth: Mask) -> Mask:
    return region.within(Box(0, 0, *truth.shape[::-1])) if region else np.zeros_like(truth)


def overlap(region: Region | None, truth: Mask) -> float:
    mask = pixels(region, truth)
    return float((mask & truth).sum() / (mask | truth).sum())


def next_click(mask: Mask, truth: Mask) -> Spot:
    """The point that lies deepest inside the largest connected error."""
    errors = []
    for wrong in (truth & ~mask, mask & ~truth):
        count, parts, stats, _ = cv2.connectedComponentsWithStats(wrong.view(np.uint8), connectivity=4)
        if count > 1:
            errors.append(parts == 1 + stats[1:, cv2.CC_STAT_AREA].argmax())
    depth = cv2.distanceTransform(np.pad(max(errors, key=np.sum), 1).view(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]
    y, x = np.unravel_index(depth.argmax(), depth.shape)
    return Spot(x + 0.5, y + 0.5, bool(truth[y, x]))


def overlaps_by_click(draft: MaskDraft, truth: Mask) -> list[float]:
    """Before the first click, and after each. No click is undone, even a harmful one."""
    results, spots = [draft.region], []
    for _ in range(CLICKS):
        spots.append(next_click(pixels(results[-1], truth), truth))
        results.append(draft.result(spots))
    return [overlap(each, truth) for each in results]


def measure(row: dict[str, str]) -> dict:
    truth = cv2.imread(str(PHOTOS / "frames-masks" / row["mask"]), cv2.IMREAD_GRAYSCALE) > 0
    frame = Frame(read_photo(PHOTOS / "frames-masks" / row["file"]))
    found = [each for each in regions("frames-masks", row["file"]) if overlap(each, truth) >= MISSED_BELOW]
    automatic = max(found, key=lambda each: overlap(each, truth), default=None)
    others = [each for each in regions("frames-masks", row["file"]) if each is not automatic]
    return {
        "bench": row["file"] in BENCHES,
        "large": truth.mean() > LEAST_SHARE,
        "from_automatic": overlaps_by_click(MaskDraft(frame, automatic, others), truth),
        "from_nothing": overlaps_by_click(MaskDraft(frame, None, others), truth),
    }


if __name__ == "__main__":
    measured = [measure(row) for row in rows(PHOTOS / "frames-masks" / "masks.csv")]
    groups = {
        "large_animals": [each for each in measured if each["large"] and not each["bench"]],
        "large_with_benches": [each for each in measured if each["large"]],
        "all_animals": [each for each in measured if not each["bench"]],
        "all_with_benches": measured,
    }
    for name, group in groups.items():
        means = {
            start: np.mean([each[start] for each in group], 0).round(3).tolist()
            for start in ("from_automatic", "from_nothing")
        }
        print(json.dumps({"set": name, "masks": len(group), **means, "target": TARGET}))
