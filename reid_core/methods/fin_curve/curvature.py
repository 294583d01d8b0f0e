"""How an edge bends, at several scales."""

import cv2
import numpy as np

from reid_core.arrays import Floats
from reid_core.patterns.fin.curves import normals, resampled, smoothed

STEPS, FINENESS = 256, 4  # points to a step
SPANS = (0.7, 0.85, 1.0, 1.18, 1.4)  # tried for each query, as water or a wrong end may cut either edge short
SCALES = np.array([1, 2, 4, 8]) / STEPS  # of the edge's length
NEIGHBOURHOOD = 0.09  # of the edge's length
FAINT = 0.015  # a bend much below this is noise, and is not raised to the level of a notch


def curvature(shape: Floats, span: float = 1.0) -> Floats:
    """Steps x scales. Each is an integral along the edge: how far its mean over a short stretch stands out from its
    mean over a longer one. It is then set against its neighbourhood, as a fin seen at a slant has shallower notches.

    The edge is taken to cover `span` of the steps. What it leaves of them is zero, and what it has beyond is dropped.
    """
    count, columns = round(span * STEPS), []
    shape = resampled(shape * span, FINENESS * count, np.arange(len(shape)))
    for scale in SCALES:
        near, far = (smoothed(shape, reach * scale * FINENESS * STEPS) for reach in (0.5, 1.5))
        bend = ((near - far) * normals(far)).sum(1, keepdims=True) / scale
        columns.append(bend - _around(bend, 2 * scale))
    bends = np.hstack(columns)
    bends /= np.sqrt(_around(bends**2, NEIGHBOURHOOD) + FAINT**2)
    return np.pad(bends.reshape(count, FINENESS, -1).mean(1, dtype=np.float32), ((0, STEPS), (0, 0)))[:STEPS]


def _around(values: np.ndarray, share: float) -> np.ndarray:
    return cv2.GaussianBlur(values, (1, 0), 0.1, sigmaY=share * FINENESS * STEPS)
