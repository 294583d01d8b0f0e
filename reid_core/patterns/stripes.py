"""Zebra stripes by thresholding (thesis, section 4.3), after evening out the light."""

import cv2
import numpy as np

from reid_core.arrays import Grey, Mask, Rgb
from reid_core.patterns.filters import interior, local_mean, log_brightness

WIDEST_STRIPE = 51  # pixels; anything wider and dark is taken for shade
FAINTEST_STRIPE = 0.15  # log brightness below the white fur around it


def extract_stripes(rgb: Rgb, mask: Mask) -> Grey:
    """The dark stripes, white on black."""
    body = interior(mask, 2)
    brightness = local_mean(log_brightness(rgb), body, 0.7)
    # A closing paints the stripes over with the white beside them, yet follows a shadow's sharp edge.
    window = np.ones((WIDEST_STRIPE, WIDEST_STRIPE), np.uint8)
    white = cv2.morphologyEx(brightness * body, cv2.MORPH_CLOSE, window)
    darkness = white - brightness
    threshold = np.maximum(local_mean(darkness, body, 11), FAINTEST_STRIPE)
    # A steep ramp in place of a step keeps the edges free of jaggies.
    stripes = np.clip(0.5 + 2.5 * (darkness / threshold - 1), 0, 1)
    return (255 * stripes * body).astype(np.uint8)
