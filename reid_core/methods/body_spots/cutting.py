"""From a chip to the picture that the network sees, and the places of its patches."""

import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats, Mask, Rgb
from reid_core.geometry import depth_of, resize, scaled, size_of
from reid_core.methods.body_spots.recipe import PATCH_SIDE, SpotRecipe
from reid_core.patterns import BODY_SIDE


def picture_of(rgb: Rgb, mask: Mask, recipe: SpotRecipe) -> NDArray[np.uint8]:
    """From an animal at body scale."""
    full = recipe.pattern_of(rgb, mask)
    return resize(full, scaled(size_of(mask), recipe.body_side / BODY_SIDE * recipe.input_side / PATCH_SIDE))


def inner(mask: Mask, rim: float) -> Mask:
    """Without the outer `rim` of the body's depth: legs and outlines tell the pose, not the individual. Never empty."""
    depth = depth_of(mask)
    return depth >= max(rim * depth.max(), min(1e-3, depth.max()))


def patch_grid(mask: Mask, stride: float) -> tuple[NDArray[np.int16], Floats]:
    """The cells (column, row) and centres (x, y) of the patches that are centred on the mask. There is always one."""
    pixels = np.argwhere(mask)[:, ::-1]
    middle = pixels[np.linalg.norm(pixels - pixels.mean(0), axis=1).argmin()]
    across, down = (
        np.rint(at + stride * np.arange(-int(at / stride), int((length - 1 - at) / stride) + 1)).astype(int)
        for at, length in zip(middle, size_of(mask), strict=True)
    )
    rows, columns = np.nonzero(mask[np.ix_(down, across)])
    return np.c_[columns, rows].astype(np.int16), np.c_[across[columns], down[rows]].astype(np.float32)
