"""How well a photo shows its animal. It says nothing of how distinctive the animal's marks are."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from reid_core.arrays import Grey, Mask

GOOD, FAIR = 0.7, 0.35  # the least merit of a photo's weakest aspect for grades 3 and 2
GOOD_SIDE = 400  # pixels, if the animal were a square
GOOD_CRISPNESS = 0.4  # the share of its edges' slope that a slight blur takes from a sharp picture
GOOD_RANGE = 80  # grey levels between the animal's dark and bright parts
BLACK, WHITE = 12, 248


@dataclass(frozen=True)
class Quality:
    """Each aspect's merit: 0 is useless, and 1 is as good as need be."""

    size: float
    sharpness: float
    exposure: float
    mask: float

    @property
    def score(self) -> float:
        """Orders the photos of one animal."""
        return self.size * self.sharpness * self.exposure * self.mask

    @property
    def grade(self) -> int:
        """From 1, poor, to 3, good."""
        weakest = min(self.size, self.sharpness, self.exposure, self.mask)
        return 1 + (weakest >= FAIR) + (weakest >= GOOD)

    @property
    def faults(self) -> list[str]:
        merits = {"small": self.size, "blurred": self.sharpness, "badly lit": self.exposure, "unsure mask": self.mask}
        return [fault for fault, merit in merits.items() if merit < GOOD]


def quality_of(grey: Grey, mask: Mask, pixels: float, mask_confidence: float) -> Quality:
    """`grey` and `mask` are at body scale, and `pixels` is how many the animal covers in the photo."""
    inner = cv2.erode(mask.astype(np.uint8), np.ones((7, 7), np.uint8)) > 0
    if not inner.any():
        return Quality(0, 0, 0, 0)
    values = grey[inner]
    dark, bright = np.percentile(values, (2, 98))
    lost = float(((values < BLACK) | (values > WHITE)).mean())
    return Quality(
        _merit(math.sqrt(pixels) / GOOD_SIDE),
        _merit(_crispness(grey, inner) / GOOD_CRISPNESS),
        _merit(float(bright - dark) / GOOD_RANGE) * (1 - lost),
        _merit(mask_confidence / GOOD),
    )


def _crispness(grey: Grey, inner: Mask) -> float:
    """Blurring changes a sharp picture and leaves a blurred one, however strong the coat's contrast."""
    picture = grey.astype(np.float32)
    before, after = (
        np.percentile(np.hypot(*np.gradient(each))[inner], 95)
        for each in (picture, cv2.GaussianBlur(picture, (0, 0), 1.5))
    )
    return float((before - after) / (before + 1e-6))


def _merit(share: float) -> float:
    """One at the mark and a little more beyond it, so that the better of two good photos still wins."""
    return max(0.0, share) if share <= 1 else 1 + 0.1 * (1 - 1 / share)
