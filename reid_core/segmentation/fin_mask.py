"""Sharpens the rough mask of a fin crop, so that its edge can be traced."""

import cv2
import numpy as np

from reid_core.arrays import Mask, Rgb
from reid_core.geometry import Box, depth_of, resize, resize_mask, size_of
from reid_core.models.tokens import read_tokens
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.cleanup import clean_mask
from reid_core.segmentation.foreground import foreground, largest_part

CONTEXT = 0.15  # around a box
LEAST_OVERLAP = 0.35  # with the rough mask; less means that the segmenter saw something else
LEAST_SPAN = 48  # levels of a colour; a narrower range is not stretched further


def fin_in_box(frame: Frame, box: Box, model: str) -> Mask:
    """Over the box. Given only a box, the segmenter often takes the water around a fin."""
    view = box.grown(CONTEXT) & frame.box
    rgb = frame.picture(view)
    mask = sharpened(rgb, foreground(read_tokens(model, rgb).grids[-1], size_of(rgb))[0])
    return resize_mask(mask, view.size)[box.seen_in(view).slices]


def sharpened(rgb: Rgb, rough: Mask) -> Mask:
    from reid_core.segmentation.segmenter import SIDE, Click, EncodedView

    size = size_of(rgb)
    view = EncodedView(_contrasted(resize(rgb, (SIDE, SIDE))), Box(0, 0, *size))
    x, y = cv2.minMaxLoc(depth_of(rough))[3]
    middle, box = [Click(x + 1, y + 1)], Box(*cv2.boundingRect(rough.astype(np.uint8)))
    guesses = view.guesses(None, middle) + view.guesses(box.grown(0.03) & view.view, middle, several=False)
    masks = [resize(guess.logits, size) > 0 for guess in guesses]
    overlaps = np.array([(mask & rough).sum() / (mask | rough).sum() for mask in masks])
    in_the_sky = np.array([mask[: len(mask) // 30 + 1].mean() for mask in masks])
    best = int((overlaps + 0.7 * np.array([guess.quality for guess in guesses]) - 2 * in_the_sky).argmax())
    return clean_mask(largest_part(masks[best])) if overlaps[best] > LEAST_OVERLAP else rough


def _contrasted(rgb: Rgb) -> Rgb:
    """A fin under water differs from it by a few levels only."""
    low, high = np.percentile(rgb[::4, ::4], [1, 99], axis=(0, 1))
    return np.clip((rgb - (low + high) / 2) * (220 / np.maximum(high - low, LEAST_SPAN)) + 128, 0, 255).astype(np.uint8)
