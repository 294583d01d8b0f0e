"""How an edge bends, at several scales."""

import cv2
import numpy as np

from reid_core.arrays import Floats
from reid_core.patterns.fin.curves import normals, smoothed

STEPS = 256
SCALES = np.array([1, 2, 4, 8]) / STEPS  # of the edge's length
NEIGHBOURHOOD = 0.09  # of the edge's length
FAINT = 0.015  # a bend much below this is noise, and is not raised to the level of a notch


def curvature(shape: Floats) -> Floats:
    """Steps x scales. Each is an integral along the edge: how far its mean over a short stretch stands out from its
    mean over a longer one. It is then set against its neighbourhood, as a fin seen at a slant has shallower notches.
    """
    columns = []
    for scale in SCALES:
        near, far = (smoothed(shape, reach * scale * len(shape)) for reach in (0.5, 1.5))
        bend = ((near - far) * normals(far)).sum(1, keepdims=True) / scale
        columns.append(bend - _around(bend, 2 * scale))
    bends = np.hstack(columns)
    bends /= np.sqrt(_around(bends**2, NEIGHBOURHOOD) + FAINT**2)
    return bends.reshape(STEPS, -1, len(SCALES)).mean(1, dtype=np.float32)


def _around(values: np.ndarray, share: float) -> np.ndarray:
    return cv2.GaussianBlur(values, (1, 0), 0.1, sigmaY=share * len(values))
