"""A synthetic second photo of an animal, for catalogs that hold one encounter of each."""

import cv2
import numpy as np

from reid_core.geometry import size_of
from reid_core.segmentation.chip import Chip, make_chip


def warped(chip: Chip, seed: int, model: str) -> Chip:
    """From another angle and in other light. Never mirrored."""
    random, size = np.random.default_rng(seed), size_of(chip.rgb)
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    moved = corners + random.uniform(-0.12, 0.12, (4, 2))
    transform = cv2.getPerspectiveTransform(*((each * size).astype(np.float32) for each in (corners, moved)))
    rgb = cv2.warpPerspective(chip.rgb, transform, size, borderMode=cv2.BORDER_REPLICATE)
    mask = cv2.warpPerspective(chip.mask.astype(np.uint8), transform, size, flags=cv2.INTER_NEAREST) > 0
    lit = 255 * (cv2.GaussianBlur(rgb, (0, 0), 1) / 255) ** random.uniform(0.7, 1.4) * random.uniform(0.8, 1.1, 3)
    return make_chip(chip.region, chip.view, np.clip(lit, 0, 255).astype(np.uint8), mask, model)
