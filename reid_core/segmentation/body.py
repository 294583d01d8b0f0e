"""The visible body around a part of it, such as a fin or a face."""

import cv2
import numpy as np

from reid_core.geometry import Origin, Region, fitted
from reid_core.segmentation.chip import CHIP_SIDE, Frame
from reid_core.segmentation.cleanup import clean_mask
from reid_core.segmentation.segmenter import SIDE, Click, EncodedView

REACH = 3.0  # of the part's size, on each side
LEAST_HELD = 0.5  # of the part
MOST_BORDER = 0.25  # of the view's border; a mask that covers more is water or ground
LEAST_QUALITY = 0.5


def body_around(frame: Frame, part: Region) -> Region:
    """The largest thing that the segmenter takes the part to belong to. Where there is none, the part itself."""
    view = part.box.grown(REACH) & frame.box
    size = fitted(view.size, CHIP_SIDE)
    own = part.within(view, size)
    x, y = cv2.minMaxLoc(cv2.distanceTransform(np.pad(part.mask, 1).astype(np.uint8), cv2.DIST_L2, 3))[3]
    guesses = EncodedView(frame.picture(view, SIDE), view).guesses(clicks=[Click(part.box.x + x, part.box.y + y)])
    masks = [guess.mask(size) for guess in guesses if guess.quality >= LEAST_QUALITY]
    bodies = [
        mask
        for mask in masks
        if (mask & own).sum() >= LEAST_HELD * own.sum()
        and np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]]).mean() <= MOST_BORDER
    ]
    body = clean_mask(max(bodies, key=np.count_nonzero, default=own) | own)
    return Region.from_mask(body, view, Origin.BODY, part.confidence) or part
