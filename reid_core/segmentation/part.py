"""The mask of what a box holds, where that may be a part of an animal, such as a fin."""

import cv2

from reid_core.arrays import Mask
from reid_core.geometry import Box, Origin, Region, depth_of, fitted, resize_mask
from reid_core.segmentation.chip import CHIP_SIDE, Frame
from reid_core.segmentation.cleanup import border_share, clean_mask
from reid_core.segmentation.segmenter import SIDE, Click, EncodedView, Guess

AROUND = 0.2  # of a box, for the segmenter
MOST_BORDER = 0.35  # of the box's; a mask that covers more of it than of the middle shows the surroundings


def part_in(frame: Frame, box: Box, confidence: float, origin: Origin) -> Region:
    """Keeps its box, as a part has no outline where it joins the body. If the segmenter sees nothing, it fills it."""
    view = box.grown(AROUND) & frame.box
    encoded = EncodedView(frame.picture(view, SIDE), view)

    def mask_of(guess: Guess) -> Mask:
        whole = resize_mask(clean_mask(guess.mask(fitted(view.size, CHIP_SIDE))), view.size)
        return whole[box.seen_in(view).slices].copy()

    mask = mask_of(guess := encoded.segment(box))
    middle = mask[box.height // 3 : -box.height // 3, box.width // 3 : -box.width // 3]
    if border_share(mask) > max(MOST_BORDER, middle.mean()):  # as with the sky around a fin
        clicks = [deepest_click(~mask, box), deepest_click(mask, box)._replace(adds=False)]
        mask = mask_of(guess := encoded.segment(box, clicks))
    quality = 1.0 if origin == Origin.PERSON else guess.quality
    return Region(box, mask if mask.any() else ~mask, origin, confidence * quality)


def deepest_click(mask: Mask, box: Box) -> Click:
    """As far inside the mask, which covers `box`, as can be."""
    x, y = cv2.minMaxLoc(depth_of(mask))[3]
    return Click(box.x + x, box.y + y)
