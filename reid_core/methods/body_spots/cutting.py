"""From a chip to the picture that the network sees, and the places of its patches."""

import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats, Mask, Rgb
from reid_core.geometry import resize, scaled, size_of
from reid_core.methods.body_spots.recipe import PATCH_SIDE, SpotRecipe
from reid_core.methods.trained import PHOTO
from reid_core.patterns import BODY_SIDE, PATTERNS

LEAST_COVER = 0.55  # of a patch by the body, as a share of the best covered patch's


def picture_of(rgb: Rgb, mask: Mask, recipe: SpotRecipe) -> NDArray[np.uint8]:
    """From an animal at body scale. A pattern has one channel and a photo has three; both are black off the body."""
    full = rgb * mask[..., None] if recipe.pattern == PHOTO else PATTERNS[recipe.pattern](rgb, mask)
    return resize(full, scaled(size_of(mask), recipe.body_side / BODY_SIDE * recipe.input_side / PATCH_SIDE))


def patch_grid(mask: Mask, side: int, stride: float) -> tuple[NDArray[np.int16], Floats]:
    """The cells (column, row) and centres (x, y) of the patches that lie on the body. There is always one."""
    lines = [
        (length - stride * (count - 1)) / 2 + stride * np.arange(count)
        for length in size_of(mask)
        for count in [max(1, int(length / stride + 1e-6))]
    ]
    across, down = (
        np.abs(np.arange(n) + 0.5 - at[:, None]) < side / 2 for n, at in zip(size_of(mask), lines, strict=True)
    )
    cover = down.astype(np.float32) @ mask.astype(np.float32) @ across.T.astype(np.float32)
    rows, columns = np.nonzero(cover >= LEAST_COVER * cover.max())
    return np.c_[columns, rows].astype(np.int16), np.c_[lines[0][columns], lines[1][rows]].astype(np.float32)
