"""Boxes, masks and traces, in pixels of the upright original photo."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np

from reid_core.arrays import Floats, Mask

Size: TypeAlias = tuple[int, int]  # width, height


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def between(cls, left: float, top: float, right: float, bottom: float) -> "Box":
        x, y = round(left), round(top)
        return cls(x, y, max(0, round(right) - x), max(0, round(bottom) - y))

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def size(self) -> Size:
        return self.width, self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.y, self.bottom), slice(self.x, self.right)

    def __and__(self, other: "Box") -> "Box":
        return Box.between(
            max(self.x, other.x), max(self.y, other.y), min(self.right, other.right), min(self.bottom, other.bottom)
        )

    def __or__(self, other: "Box") -> "Box":
        return Box.between(
            min(self.x, other.x), min(self.y, other.y), max(self.right, other.right), max(self.bottom, other.bottom)
        )

    def iou(self, other: "Box") -> float:
        shared = (self & other).area
        return shared / max(1, self.area + other.area - shared)

    def grown(self, fraction: float) -> "Box":
        margin = fraction * max(self.size)
        return Box.between(self.x - margin, self.y - margin, self.right + margin, self.bottom + margin)

    def fractions(self, points: np.ndarray) -> Floats:
        """Where points lie in this box, from 0 to 1."""
        return ((points - self[:2]) / self.size).astype(np.float32)

    def at(self, fractions: np.ndarray) -> Floats:
        return (fractions * self.size + self[:2]).astype(np.float32)

    def seen_in(self, view: "Box", size: Size | None = None) -> "Box":
        """This box in a picture of `view` that has the given size."""
        sx, sy = (size[0] / view.width, size[1] / view.height) if size else (1, 1)
        return Box.between(
            (self.x - view.x) * sx, (self.y - view.y) * sy, (self.right - view.x) * sx, (self.bottom - view.y) * sy
        )


class Origin(StrEnum):
    ROUGH = "rough"  # from patch tokens, on a photo that is one animal already
    MODEL = "model"
    PERSON = "person"
    BODY = "body"  # grown by the segmenter from a part that a taught detector found


@dataclass(frozen=True, eq=False)
class Trace:
    """A fin's trailing edge, from tip to base."""

    points: Floats = field(repr=False)  # x, y; a pixel's middle is at .5
    pins: Floats  # the tip, any waypoints and the base, through which it was drawn

    @property
    def box(self) -> Box:
        return Box.between(*np.floor(self.points.min(0)).tolist(), *np.floor(self.points.max(0) + 1).tolist())

    def to_bytes(self) -> bytes:
        return np.r_[len(self.pins), self.pins.ravel(), self.points.ravel()].astype("<f4").tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Trace":
        values = np.frombuffer(data, "<f4")
        pins, points = np.split(values[1:].reshape(-1, 2), [int(values[0])])
        return cls(points, pins)


@dataclass(frozen=True, eq=False)
class Region:
    """One animal's mask. Only the part inside its box is held."""

    box: Box
    mask: Mask = field(repr=False)
    origin: Origin
    confidence: float = 1.0  # the models' own belief in it
    trace: Trace | None = None  # only one that a person corrected

    @classmethod
    def from_mask(cls, mask: Mask, view: Box, origin: Origin, confidence: float = 1.0) -> "Region | None":
        """From a mask of any resolution that covers `view`; None if it is empty."""
        full = resize_mask(mask, view.size)
        inside = Box(*cv2.boundingRect(full.view(np.uint8)))
        if not inside.area:
            return None
        box = Box(view.x + inside.x, view.y + inside.y, *inside.size)
        return cls(box, full[inside.slices].copy(), origin, confidence)

    @property
    def area(self) -> int:
        return int(np.count_nonzero(self.mask))

    def within(self, view: Box, size: Size | None = None) -> Mask:
        """The mask over `view`, at the given size or else pixel for pixel."""
        canvas = np.zeros(view.size[::-1], bool)
        if (shared := self.box & view).area:
            canvas[shared.seen_in(view).slices] = self.mask[shared.seen_in(self.box).slices]
        return resize_mask(canvas, size or view.size)

    def keeping_trace_of(self, former: "Region | None") -> "Region":
        """A corrected trace outlives a new mask, unless that mask lies elsewhere."""
        if not former or not former.trace or not (former.trace.box & self.box.grown(0.05)).area:
            return self
        return replace(self, trace=former.trace)

    def shared_area(self, other: "Region") -> int:
        return int(np.count_nonzero(self.mask & other.within(self.box))) if (self.box & other.box).area else 0


def size_of(image: np.ndarray) -> Size:
    return image.shape[1], image.shape[0]


def scaled(size: Size, factor: float) -> Size:
    return max(1, round(size[0] * factor)), max(1, round(size[1] * factor))


def fitted(size: Size, long_side: int) -> Size:
    """Shrunk, never enlarged, so that the longer side is at most `long_side`."""
    return scaled(size, min(1, long_side / max(size)))


def resize(image: np.ndarray, size: Size) -> np.ndarray:
    shrinks = size[0] * size[1] < image.shape[0] * image.shape[1]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)


def depth_of(mask: Mask) -> Floats:
    """Each pixel's distance from the outside of the mask. Beyond the picture is outside too."""
    return cv2.distanceTransform(np.pad(mask, 1).astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1].copy()


def resize_mask(mask: Mask, size: Size) -> Mask:
    if size_of(mask) == size:
        return np.ascontiguousarray(mask)
    return cv2.resize(mask.astype(np.uint8) * np.uint8(255), size, interpolation=cv2.INTER_LINEAR) > 127
