"""Square pictures of a whole animal for a network: as it is, and as another photo might show it."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Mask, Rgb
from reid_core.geometry import Box, resize, scaled, size_of

UPRIGHT_TILT = 12  # degrees
CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)


def view_of(picture: Rgb, box: Box, side: int, corners: np.ndarray = CORNERS) -> Rgb:
    """`corners` are those of the view, where the box's own are at -1 and 1. Beyond the picture it is black."""
    small = resize(picture, scaled(size_of(picture), min(1, 1.3 * side / max(box.size))))  # a warp alone would alias
    points = ((box.x, box.y) + (corners + 1) / 2 * box.size) * size_of(small) / size_of(picture)
    ends = (points - 0.5).astype(np.float32), ((CORNERS + 1) / 2 * side - 0.5).astype(np.float32)
    return cv2.warpPerspective(small, cv2.getPerspectiveTransform(*ends), (side, side))


def shaken_corners(random: np.random.Generator, shake: float, tilt: float) -> np.ndarray:
    """Turned by up to `tilt` degrees, moved, zoomed and seen at a slant. Never mirrored."""
    turn = cv2.getRotationMatrix2D((0, 0), random.uniform(-tilt, tilt), 1)[:, :2]
    zoom = np.exp(random.uniform(-1.5 * shake, 0.5 * shake) + random.uniform(-shake, shake, 2) / 2)
    return (CORNERS + random.uniform(-shake, shake, (4, 2)) / 2) @ turn * zoom + random.uniform(-shake, shake, 2)


def relit(view: Rgb, random: np.random.Generator) -> Rgb:
    levels = (np.arange(256)[:, None, None] / 255) ** np.exp(random.uniform(-0.5, 0.5))
    gain = 255 * random.uniform(0.7, 1.25) * random.uniform(0.9, 1.1, 3)
    lit = cv2.LUT(view, np.clip(levels * gain, 0, 255).astype(np.uint8))
    return cv2.GaussianBlur(lit, (0, 0), random.uniform(0.1, 1.0))


def tilt_among(masks: Sequence[Mask]) -> float:
    """How far views may turn: all the way if long bodies lie in every direction, as they do from above."""
    axes = np.array([_long_axis(mask) for mask in masks])
    return 180 if np.abs(axes - axes.mean()).mean() > 0.43 else UPRIGHT_TILT


def _long_axis(mask: Mask) -> complex:
    """Its angle is twice the body's, and its length runs from 0 for a disc to 1 for a line."""
    moments = cv2.moments(mask.astype(np.uint8))
    return complex(moments["mu20"] - moments["mu02"], 2 * moments["mu11"]) / (moments["mu20"] + moments["mu02"] + 1)


def drawn_animals(individuals: NDArray[np.int64], count: int, random: np.random.Generator) -> NDArray[np.int64]:
    """For one batch. An individual's chance grows only with the root of its number of photos."""
    chances = np.bincount(individuals)[individuals] ** -0.5
    return random.choice(len(individuals), count, replace=count > len(individuals), p=chances / chances.sum())
