"""A chip: one animal's part of a photo at working size, which is all that the methods see."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

import cv2
import numpy as np

from reid_core.arrays import Mask, Rgb
from reid_core.geometry import Box, Origin, Region, fitted, resize, scaled, size_of
from reid_core.media.photo import Photo
from reid_core.models.tokens import Tokens, read_tokens

CHIP_SIDE = 900
MARGIN = 0.04


class Frame:
    """A photo's pixels, decoded no larger than the view at hand needs, and each size once."""

    def __init__(self, photo: Photo) -> None:
        self.photo = photo
        self.box = Box(0, 0, photo.width, photo.height)
        self._decoded = cache(photo.pixels)

    def picture(self, view: Box, long_side: int = CHIP_SIDE) -> Rgb:
        reduction = 2 ** max(0, math.floor(math.log2(max(view.size) / long_side)))
        pixels = self._decoded(math.ceil(max(self.box.size) / reduction))
        part = pixels[view.seen_in(self.box, size_of(pixels)).slices]
        return resize(
            part if part.size else pixels[view.y // reduction, view.x // reduction][None, None],
            fitted(view.size, long_side),
        )

    def view_of(self, region: Region) -> Box:
        box = region.box | region.trace.box if region.trace else region.box
        return self.box if region.origin == Origin.ROUGH else box.grown(MARGIN) & self.box


@dataclass(frozen=True, eq=False)
class Chip:
    region: Region
    view: Box  # the part of the photo that `rgb` and `mask` show
    rgb: Rgb = field(repr=False)
    mask: Mask = field(repr=False)
    tokens: Callable[[], Tokens] = field(repr=False)  # computed on the first call
    photo: Photo | None = field(default=None, repr=False)  # None if `rgb` is not simply its pixels

    def sharpest(self, long_side: int) -> Rgb:
        """The view with all the detail that the photo has, up to this size."""
        if self.photo is None or size_of(self.rgb) == self.view.size:
            return self.rgb
        return Frame(self.photo).picture(self.view, long_side)


def cut_chip(frame: Frame, region: Region, model: str) -> Chip:
    view = frame.view_of(region)
    rgb = frame.picture(view)
    mask = region.within(view, size_of(rgb))
    chip = make_chip(region, view, rgb, mask if mask.any() else np.ones_like(mask), model)
    return replace(chip, region=region, photo=frame.photo)


def make_chip(region: Region, view: Box, rgb: Rgb, mask: Mask, model: str) -> Chip:
    """From pixels that may have been warped or mirrored, so a corrected trace does not come along."""

    def tokens() -> Tokens:
        return read_tokens(model, rgb if region.origin == Origin.ROUGH else _alone(rgb, mask))

    return Chip(replace(region, trace=None) if region.trace else region, view, rgb, mask, cache(tokens))


def _alone(rgb: Rgb, mask: Mask) -> Rgb:
    """Everything but the animal blurred into plain ground colour, so that no neighbour shapes its embedding."""
    small = fitted(size_of(rgb), 448)
    picture = resize(rgb, small).astype(np.float32)
    near = cv2.dilate(resize(mask.astype(np.float32), small), np.ones((5, 5), np.uint8))
    keep = np.clip(cv2.GaussianBlur(near, (0, 0), 1.5), 0, 1)[..., None]
    coarse = scaled(small, 1 / 8)
    outside = np.clip(1 - resize(keep, coarse), 1e-3, 1)[..., None]
    total, weight = (cv2.GaussianBlur(layer, (0, 0), 6) for layer in (resize(picture, coarse) * outside, outside))
    ground = resize(total / weight[..., None], small)
    return np.clip(picture * keep + ground * (1 - keep), 0, 255).astype(np.uint8)
