"""Curves, noise and blending for the drawings."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from reid_core.arrays import Floats

Size = tuple[int, int]  # width, height


def pixel_grid(size: Size) -> tuple[Floats, Floats]:
    """A row of x and a column of y, which broadcast to the whole picture."""
    return np.arange(size[0], dtype=np.float32)[None], np.arange(size[1], dtype=np.float32)[:, None]


def noise(rng: np.random.Generator, size: Size, grain: Size) -> Floats:
    """Smooth noise of about unit strength, whose blobs are `grain` pixels wide and high."""
    coarse = rng.standard_normal((size[1] // grain[1] + 2, size[0] // grain[0] + 2), np.float32)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)


def ramp(values: Floats, start: float, end: float) -> Floats:
    """Eases from 0 at `start` to 1 at `end`."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def rounded_shape(size: Size, corners: Sequence[int]) -> Floats:
    """Coverage of the polygon x, y, x, y... with its corners rounded off."""
    points = np.reshape(corners, (-1, 2)).astype(float)
    for _ in range(3):  # Chaikin's corner cutting
        step = np.roll(points, -1, axis=0) - points
        points = np.stack([points + step / 4, points + 3 * step / 4], axis=1).reshape(-1, 2)
    canvas = np.zeros(size[::-1], np.uint8)
    cv2.fillPoly(canvas, [(16 * points).astype(np.int32)], 255, cv2.LINE_AA, shift=4)
    return canvas.astype(np.float32) / np.float32(255)


def blend(below: Floats, above: ArrayLike, opacity: Floats) -> Floats:
    """Paints a colour or a picture over a picture. Channels come first, which numpy broadcasts fastest."""
    paint = np.asarray(above, np.float32)
    return below + opacity * ((paint[:, None, None] if paint.ndim == 1 else paint) - below)
