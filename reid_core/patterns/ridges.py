"""Ridge strength against its surroundings: a pattern for any coat, with no threshold to get wrong."""

import cv2
import numpy as np

from reid_core.arrays import Floats, Grey, Mask, Rgb
from reid_core.geometry import resize, scaled, size_of
from reid_core.patterns.filters import log_brightness

SIGMA = 1.6
SURROUNDINGS = 20  # pixels


def extract_ridges(rgb: Rgb, mask: Mask) -> Grey:
    """Pale stripes, lines and dots."""
    return _ridges(log_brightness(rgb), mask)


def extract_spots(rgb: Rgb, mask: Mask) -> Grey:
    """Dark spots and lines."""
    return _ridges(-log_brightness(rgb), mask)


def _ridges(brightness: Floats, mask: Mask) -> Grey:
    smooth = cv2.GaussianBlur(brightness, (0, 0), SIGMA)
    xx, yy, xy = (cv2.Sobel(smooth, -1, *order) for order in ((2, 0), (0, 2), (1, 1)))
    strength = np.maximum(np.sqrt(((xx - yy) / 2) ** 2 + xy**2) - (xx + yy) / 2, 0)  # the Hessian's lower eigenvalue
    size = size_of(strength)
    around = cv2.resize(cv2.GaussianBlur(resize(strength, scaled(size, 1 / 4)), (0, 0), SURROUNDINGS / 4), size)
    return (np.clip(strength / (around + 1e-3) - 1, 0, 4) * 63.75 * mask).astype(np.uint8)
