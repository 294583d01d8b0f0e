"""Where one animal's grid of tokens resembles one spot of another's."""

import numpy as np

from reid_core.arrays import Floats
from reid_core.methods.base import stretched, unit


def heat_like_spot(own: Floats, other: Floats, x: float, y: float) -> Floats:
    """Over `other`. Grids are rows x columns x channels; `x` and `y` are fractions of `own`."""
    rows, columns, _ = own.shape
    token = own[np.clip(int(y * rows), 0, rows - 1), np.clip(int(x * columns), 0, columns - 1)]
    likeness = unit(other) @ unit(token)
    return stretched(likeness, float(np.quantile(likeness, 0.8)))
