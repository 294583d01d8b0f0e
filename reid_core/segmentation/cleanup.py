"""Tidies a predicted mask: no stray specks, no pinholes or notches, a smooth outline."""

import cv2
import numpy as np

from reid_core.arrays import Grey, Mask

# Shares of the main body's area. A leg cut off by grass is larger than a speck; a gap between legs, than a hole.
LARGEST_SPECK = 0.01
LARGEST_HOLE = 0.005
# Shares of the square root of the mask's area.
NOTCH_RADIUS = 0.006
SMOOTHING_SIGMA = 0.005


def clean_mask(mask: Mask) -> Mask:
    """The mask closed and smoothed, with thin legs and the gaps between them kept."""
    if not mask.any():
        return mask.copy()
    size = np.count_nonzero(mask) ** 0.5
    disk = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(NOTCH_RADIUS * size) + 1,) * 2)
    closed = cv2.morphologyEx(mask.astype(np.uint8) * 255, cv2.MORPH_CLOSE, disk)
    return cv2.GaussianBlur(_without_specks_and_holes(closed), (0, 0), SMOOTHING_SIGMA * size) > 127


def border_share(mask: Mask) -> float:
    """How much of its picture's border it covers, a little way in: predicted masks stop short of the very edge."""
    y, x = (length // 16 for length in mask.shape)
    return float(np.concatenate([mask[y], mask[-1 - y], mask[:, x], mask[:, -1 - x]]).mean())


def _without_specks_and_holes(mask: Grey) -> Grey:
    outlines, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    areas = [cv2.contourArea(outline, oriented=True) for outline in outlines]  # a hole's is positive
    body = -min(areas)
    kept = [
        outline
        for outline, area in zip(outlines, areas, strict=True)
        if -area >= LARGEST_SPECK * body or area > LARGEST_HOLE * body
    ]
    return cv2.drawContours(np.zeros_like(mask), kept, -1, 255, cv2.FILLED)
