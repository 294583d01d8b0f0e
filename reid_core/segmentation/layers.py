"""A mask as a stack of changes, which can be drawn small for the screen or pixel for pixel for the record."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

import cv2
import numpy as np

from reid_core.arrays import Grey, Mask
from reid_core.geometry import Box, Size, size_of

_SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class Stroke:
    """Of the brush, or of the eraser."""

    points: tuple[tuple[float, float], ...]
    radius: float
    adds: bool = True

    @property
    def box(self) -> Box:
        reach, points = self.radius + 1, np.array(self.points)
        return Box.between(*(points.min(0) - reach).tolist(), *(points.max(0) + reach).tolist())

    def cover(self, view: Box, size: Size) -> Mask:
        scale = np.divide(size, view.size)
        points = (np.array([self.points[0], *self.points]) - view[:2]) * scale - 0.5
        canvas = np.zeros(size[::-1], np.uint8)
        thickness = max(1, round(2 * self.radius * scale.mean()))
        cv2.polylines(
            canvas, [(points * 2**_SUBPIXEL_BITS).astype(np.int32)], False, 1, thickness, shift=_SUBPIXEL_BITS
        )
        return canvas.view(bool)


@dataclass(frozen=True, eq=False)
class Piece:
    """An area to add or take away. `shape` covers `box` at any resolution, with 255 inside."""

    box: Box
    shape: Grey = field(repr=False)
    adds: bool = True

    @classmethod
    def of(cls, mask: Mask, box: Box, adds: bool = True) -> "Piece":
        return cls(box, mask.astype(np.uint8) * np.uint8(255), adds)

    def cover(self, view: Box, size: Size) -> Mask:
        density = np.divide(size_of(self.shape), self.box.size)
        step = np.divide(view.size, size) * density
        start = np.subtract(view[:2], self.box[:2]) * density + step / 2 - 0.5
        to_shape = np.array([[step[0], 0, start[0]], [0, step[1], start[1]]])
        return cv2.warpAffine(self.shape, to_shape, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP) > 127


Layer: TypeAlias = Stroke | Piece


def flatten(layers: Iterable[Layer], view: Box, size: Size) -> Mask:
    mask = np.zeros(size[::-1], bool)
    for layer in layers:
        if (layer.box & view).area:
            cover = layer.cover(view, size)
            mask = mask | cover if layer.adds else mask & ~cover
    return mask


def extent(layers: Iterable[Layer]) -> Box:
    """A box around all that they add."""
    corners = np.array([(each.box.x, each.box.y, each.box.right, each.box.bottom) for each in layers if each.adds])
    return Box.between(*corners.min(0)[:2].tolist(), *corners.max(0)[2:].tolist()) if len(corners) else Box(0, 0, 0, 0)
