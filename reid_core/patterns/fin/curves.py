"""Open curves, as rows of x and y."""

import cv2
import numpy as np

from reid_core.arrays import Floats


def arc_lengths(curve: np.ndarray) -> np.ndarray:
    return np.r_[0, np.linalg.norm(np.diff(curve, axis=0), axis=1).cumsum()]


def resampled(curve: np.ndarray, count: int, along: np.ndarray | None = None) -> Floats:
    """Evenly spaced by its own length, or by the rising values `along` it."""
    along = arc_lengths(curve) if along is None else along
    stops = np.linspace(along[0], along[-1], count)
    return np.stack([np.interp(stops, along, column) for column in curve.T], axis=1).astype(np.float32)


def smoothed(curve: np.ndarray, sigma: float) -> Floats:
    """Its ends stay in place. `sigma` counts points."""
    reach = int(3 * sigma) + 1
    padded = np.pad(curve.astype(np.float32), ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    return cv2.GaussianBlur(padded, (1, 2 * reach + 1), 0, sigmaY=sigma)[reach:-reach]


def normals(curve: np.ndarray) -> Floats:
    """Of unit length. On a curve that runs down the picture, they point right."""
    tangents = np.gradient(curve, axis=0)
    return (tangents[:, ::-1] * (1, -1) / (np.linalg.norm(tangents, axis=1, keepdims=True) + 1e-9)).astype(np.float32)


def sampled(picture: np.ndarray, points: np.ndarray) -> np.ndarray:
    """At a grid of points, counted from the middle of the first pixel."""
    return cv2.remap(picture, points.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
