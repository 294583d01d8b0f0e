"""Two edges laid over each other, and the stretches on which they agree."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats, Mask
from reid_core.methods.fin_curve.curvature import SPANS, STEPS, curvature
from reid_core.methods.fin_curve.warping import alignment, likenesses
from reid_core.patterns.fin.curves import resampled

APART = 0.007  # of the edge's length; outlines that are further apart differ
BENDING = 20  # steps; the other outline may bend over longer stretches, as it would if seen from another angle
FEWEST_PAIRS = 16


@dataclass(frozen=True, eq=False)
class Outline:
    points: Floats  # in the first edge's frame
    compared: Mask  # false where the other edge has ended
    agrees: Mask
    support: Floats  # 0 to 1: how much each step adds to the score


@dataclass(frozen=True, eq=False)
class Pairing:
    first: Outline
    second: Outline
    steps: NDArray[np.int64]  # the matched steps of the first and the second


def paired(first: Floats, second: Floats) -> Pairing:
    """Of two `Edge.shape`s."""
    bends, readings = curvature(second), {span: curvature(first, span) for span in SPANS}
    span = max(SPANS, key=lambda span: likenesses(readings[span], bends[None])[0])
    steps, alike = alignment(readings[span], bends)
    steps[:, 0] = np.minimum(steps[:, 0] / span, STEPS - 1)
    if len(steps) < FEWEST_PAIRS:
        steps, alike = np.repeat(np.arange(STEPS)[:, None], 2, axis=1), np.zeros(STEPS, np.float32)
    own, other = (resampled(each, STEPS, np.arange(len(each))) for each in (first, second))
    other = _laid_on(own[steps[:, 0]], other, steps[:, 1])
    support = np.clip(cv2.GaussianBlur(alike[:, None], (1, 0), 0.1, sigmaY=5)[:, 0], 0, 1)
    return Pairing(_outline(own, other, steps[:, 0], support), _outline(other, own, steps[:, 1], support), steps)


def _laid_on(targets: Floats, curve: Floats, steps: np.ndarray) -> Floats:
    """Turned, scaled and gently bent, so that these steps of it come near the targets."""
    points, wanted = curve @ (1, 1j), targets @ (1, 1j)
    points = np.c_[points, np.ones(STEPS)] @ np.linalg.lstsq(np.c_[points[steps], np.ones(len(steps))], wanted)[0]
    near = np.exp(-((np.clip(np.arange(STEPS), steps[0], steps[-1])[:, None] - steps) ** 2) / (2 * BENDING**2))
    for _ in range(3):  # what is far off, such as a new notch, hardly pulls
        misses = wanted - points[steps]
        pulls = near / (1 + (np.abs(misses) / APART) ** 2)
        points = points + pulls @ misses / pulls.sum(1)
    return np.c_[points.real, points.imag].astype(np.float32)


def _outline(own: Floats, other: Floats, steps: np.ndarray, support: Floats) -> Outline:
    distances = np.linalg.norm(own[:, None] - resampled(other, 2 * STEPS), axis=2)
    agrees = distances.min(1) < APART
    compared = agrees | ~np.isin(distances.argmin(1), (0, 2 * STEPS - 1))
    return Outline(own, compared, agrees, np.interp(np.arange(STEPS), steps, support, 0, 0).astype(np.float32))
