"""Names for the array layouts that the vision code passes around."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Rgb: TypeAlias = NDArray[np.uint8]  # height x width x 3
Grey: TypeAlias = NDArray[np.uint8]  # height x width
Mask: TypeAlias = NDArray[np.bool_]  # height x width
Floats: TypeAlias = NDArray[np.float32]
