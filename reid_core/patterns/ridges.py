"""Ridge strength against its surroundings: a pattern for any coat, with no threshold to get wrong."""

import cv2
import numpy as np

from reid_core.arrays import Floats, Grey, Mask, Rgb
from reid_core.geometry import resize, scaled, size_of
from reid_core.patterns.filters import log_brightness

SIGMA, DOT_SIGMA = 1.6, 1.3
SURROUNDINGS = 20  # pixels


def extract_ridges(rgb: Rgb, mask: Mask) -> Grey:
    """Pale stripes, lines and dots."""
    return _ridges(log_brightness(rgb), mask)


def extract_spots(rgb: Rgb, mask: Mask) -> Grey:
    """Dark spots and lines."""
    return _ridges(-log_brightness(rgb), mask)


def dots(rgb: Rgb, dark: bool) -> Floats:
    """How strongly brightness curves away in every direction: at dots, and where lines fork or end."""
    mean, difference = _curvature(log_brightness(rgb) * (-1 if dark else 1), DOT_SIGMA)
    return np.maximum(mean - difference, 0)


def _ridges(brightness: Floats, mask: Mask) -> Grey:
    mean, difference = _curvature(brightness, SIGMA)
    lines, size = np.maximum(mean + difference, 0), size_of(brightness)
    around = cv2.resize(cv2.GaussianBlur(resize(lines, scaled(size, 1 / 4)), (0, 0), SURROUNDINGS / 4), size)
    strength = lines + 2 * np.maximum(mean - difference, 0)  # dots are rarer than lines, and say more
    return (np.clip(strength / (around + 1e-3) - 1, 0, 6) * 42.5 * mask).astype(np.uint8)


def _curvature(brightness: Floats, sigma: float) -> tuple[Floats, Floats]:
    """The negated Hessian's two eigenvalues, as their mean and half their difference."""
    smooth = cv2.GaussianBlur(brightness, (0, 0), sigma)
    xx, yy, xy = (cv2.Sobel(smooth, -1, *order) for order in ((2, 0), (0, 2), (1, 1)))
    return -(xx + yy) / 2, cv2.magnitude((xx - yy) / 2, xy)
