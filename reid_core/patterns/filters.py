"""Image steps that the coat patterns share. None lets the background leak into the animal."""

import cv2
import numpy as np

from reid_core.arrays import Floats, Grey, Mask, Rgb


def disk(radius: int) -> Grey:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1))


def log_brightness(rgb: Rgb, black_level: float = 8) -> Floats:
    """Brightness on a scale where shade leaves contrast as it was. `black_level` quiets the grain in dark fur."""
    return np.log(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.float32) + black_level)


def local_mean(values: Floats, mask: Mask, sigma: float) -> Floats:
    """Gaussian mean of the masked pixels alone, which also continues them smoothly past the border."""
    weight = mask.astype(np.float32)
    total, coverage = (
        cv2.GaussianBlur(layer, (int(3 * sigma) * 2 + 1,) * 2, sigma) for layer in (values * weight, weight)
    )
    return total / np.maximum(coverage, 1e-6)


def interior(mask: Mask, margin: int) -> Mask:
    """The mask without its rim, where fur and background mix."""
    return cv2.erode(mask.astype(np.uint8), disk(margin)) > 0
