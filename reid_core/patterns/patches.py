"""The outlines of a giraffe's patches (thesis, section 4.3)."""

import cv2
import numpy as np

from reid_core.arrays import Grey, Mask, Rgb
from reid_core.patterns.filters import disk, interior, local_mean, log_brightness

FAINTEST_EDGE = 0.12  # step in log brightness across an outline


def extract_patches(rgb: Rgb, mask: Mask) -> Grey:
    """Adaptive threshold, dilation, erosion, Roberts edges, and the mask's border taken away."""
    from skimage.filters import roberts

    body = interior(mask, 4)
    if not body.any():
        return np.zeros(mask.shape, np.uint8)
    brightness = local_mean(log_brightness(rgb, black_level=80), mask, 1)
    pale = (brightness > local_mean(brightness, mask, 9)).astype(np.uint8)
    pale = cv2.erode(cv2.dilate(pale, disk(1)), disk(1))
    edges = roberts(cv2.GaussianBlur(pale.astype(np.float32), (0, 0), 0.8))
    # Inside a wide plain patch the threshold splits mere grain; a true outline has contrast across it.
    contrast = cv2.morphologyEx(brightness, cv2.MORPH_GRADIENT, disk(2))
    full_contrast = max(0.4 * float(np.percentile(contrast[body], 98)), FAINTEST_EDGE)
    edges *= np.clip(2 * contrast / full_contrast - 1, 0, 1)
    return (255 * np.clip(2.2 * edges, 0, 1) * body).astype(np.uint8)
