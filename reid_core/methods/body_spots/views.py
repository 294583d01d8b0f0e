"""Synthetic changes of camera, light and pose. None mirrors a flank."""

import cv2
import numpy as np

from reid_core.arrays import Floats, Rgb
from reid_core.geometry import resize, scaled, size_of

TURN, ZOOM, STRETCH, SHEAR = 6.0, 0.08, 0.15, 0.08  # standard deviations; the first is in degrees
BEND, SLIP = 0.05, 0.035  # of a patch's side: the skin's own movement, and a patch's miss of its spot
KNOTS = 6  # across a view, of its bending and its light


def retaken(rgb: Rgb, random: np.random.Generator) -> Rgb:
    """As a poorer camera would have seen it."""
    small = resize(rgb, scaled(size_of(rgb), random.uniform(0.4, 0.9))) / np.float32(255)
    grain = random.standard_normal((*small.shape[:2], 1), np.float32) * random.uniform(0, 0.025)
    lit = small ** random.uniform(0.6, 1.5) * random.uniform(0.8, 1.1, 3).astype(np.float32) + grain
    return resize(np.clip(255 * lit, 0, 255).astype(np.uint8), size_of(rgb))


def distorted(
    picture: np.ndarray, points: Floats, degrees: float, patch_side: int, random: np.random.Generator
) -> tuple[np.ndarray, Floats]:
    """The part around `points`, turned by about `degrees` and bent, and where the points now are."""
    zoom, stretch, shear = random.normal(0, (ZOOM, STRETCH, SHEAR))
    rotation = cv2.getRotationMatrix2D((0, 0), degrees + random.normal(0, TURN), np.exp(zoom))[:, :2]
    linear = np.array([[np.exp(stretch), shear], [0, 1]]) @ rotation
    moved = points @ linear.T
    shift = 0.75 * patch_side - moved.min(0)
    moved, size = moved + shift, np.ceil(np.ptp(moved, axis=0) + 1.5 * patch_side).astype(int).tolist()
    posed = cv2.warpAffine(picture, np.c_[linear, shift], size)
    knots = random.standard_normal((KNOTS, KNOTS, 3), np.float32)
    field = cv2.resize(knots, size, interpolation=cv2.INTER_CUBIC)
    bend = field[..., :2] * np.float32(BEND * patch_side)
    pixels = np.dstack(np.meshgrid(*(np.arange(length, dtype=np.float32) for length in size)))
    bent = np.atleast_3d(cv2.remap(posed, pixels + bend, None, cv2.INTER_LINEAR))
    lit = bent * np.exp(0.25 * field[..., 2:] + random.normal(0, 0.15))
    moved = moved - bend[tuple(moved.astype(int).T[::-1])] + random.normal(0, SLIP * patch_side, moved.shape)
    return np.minimum(lit, 255).astype(np.uint8), moved.astype(np.float32)


def turn_between(points: Floats, targets: Floats) -> float:
    """The degrees by which the targets must turn to lie as the points do."""
    own, other = ((each - each.mean(0)) @ np.array([1, 1j]) for each in (points, targets))
    return float(np.angle(np.vdot(own, other), deg=True))
