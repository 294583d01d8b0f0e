"""Thin pale lines and rings, by the thesis's steps for ringed seals."""

import cv2
import numpy as np

from reid_core.arrays import Grey, Mask, Rgb
from reid_core.patterns.filters import disk, interior, local_mean, log_brightness

LINE_SCALES = (1.5, 2.2)  # Gaussian sigmas in pixels
# Ridge strengths: what a plain coat gives, and the least that is stretched to white.
GRAIN, FAINTEST_LINE = 0.005, 0.04


def extract_lines(rgb: Rgb, mask: Mask) -> Grey:
    """Sato ridges, sharpened, cleared of the border and of specks, brightened, and cut at Otsu's threshold."""
    from skimage.filters import sato

    body = interior(mask, 5)
    if not body.any():
        return np.zeros(mask.shape, np.uint8)
    brightness = log_brightness(rgb)
    coat = np.where(mask, brightness, local_mean(brightness, mask, 4))
    # Sato also answers to the pale side of any step, such as a shadow's edge; a top-hat keeps only what is thin.
    coat = cv2.morphologyEx(coat, cv2.MORPH_TOPHAT, disk(6))
    ridges = sato(coat, sigmas=LINE_SCALES, black_ridges=False, mode="nearest")
    ridges -= GRAIN
    full_strength = max(float(np.percentile(ridges[body], 98)), FAINTEST_LINE)
    lines = (255 * np.clip(ridges / full_strength, 0, 1)).astype(np.uint8)
    lines = _drop_specks(_sharpen(lines, 1.0) * body)
    lines = cv2.createCLAHE(clipLimit=1.5, tileGridSize=(4, 4)).apply(lines)
    threshold, _ = cv2.threshold(lines[body], 0, 255, cv2.THRESH_OTSU)
    lines[lines <= max(threshold, 64)] = 0
    return _sharpen(_drop_specks(lines), 0.5) * body


def _sharpen(lines: Grey, amount: float) -> Grey:
    return cv2.addWeighted(lines, 1 + amount, cv2.GaussianBlur(lines, (0, 0), 3), -amount, 0)


def _drop_specks(lines: Grey) -> Grey:
    return cv2.morphologyEx(lines, cv2.MORPH_OPEN, disk(1))
