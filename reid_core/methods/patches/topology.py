"""The topology check: a match counts as far as its neighbours moved the same way."""

from dataclasses import dataclass

import numba
import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.methods.patches.descriptors import Samples
from reid_core.methods.patches.index import Neighbours

NEAREST, FARTHEST = 15, 120  # pixels between two matches that can support each other
SLACK, STRETCH = 5, 0.2  # their moves may differ by this many pixels, plus this much of their distance
FULL_DEPTH = 60  # pixels from the outline; legs and outlines tell the pose, not the individual
NO_RIVAL = 1.0  # the distance that stands in for another individual's where there is none


@dataclass(frozen=True, eq=False)
class Matches:
    """A query's patch matches in one pose, grouped by gallery row."""

    points: Floats
    found: Floats  # where on the gallery animal
    credit: Floats  # each match's share of its row's squared score
    starts: NDArray[np.int64]
    scores: Floats  # of each row

    def of(self, row: int) -> tuple[Floats, Floats, Floats]:
        span = slice(self.starts[row], self.starts[row + 1])
        supported = self.credit[span] > 0
        return self.points[span][supported], self.found[span][supported], self.credit[span][supported]


def verify(samples: Samples, neighbours: Neighbours, individuals: NDArray[np.int64]) -> Matches:
    weights = distinctiveness(neighbours, individuals) * np.minimum(samples.depths / FULL_DEPTH, 1)[:, None]
    patches, ranks = np.nonzero(weights > 0)
    order = neighbours.rows[patches, ranks].argsort(kind="stable")
    patches, ranks = patches[order], ranks[order]
    rows, found = neighbours.rows[patches, ranks], neighbours.points[patches, ranks].astype(np.float32)
    starts = np.searchsorted(rows, np.arange(len(individuals) + 1))
    credit = support(samples.posed[patches], found, weights[patches, ranks].astype(np.float32), starts)
    scores = np.sqrt(np.bincount(rows, credit, len(individuals))).astype(np.float32)
    return Matches(samples.points[patches], found, credit, starts, scores)


def distinctiveness(neighbours: Neighbours, individuals: NDArray[np.int64]) -> Floats:
    """How much nearer each match is than the nearest of any other individual."""
    exists = neighbours.rows >= 0
    distances = np.where(exists, neighbours.distances, NO_RIVAL)
    owners = np.where(exists, individuals[neighbours.rows], -1)
    farthest = distances[:, -1:]
    rival = np.where(owners[:, None] != owners[..., None], distances[:, None], farthest[..., None]).min(2)
    return (np.maximum(rival - distances, 0) + 0.03 * np.maximum(farthest - distances, 0)) * exists


@numba.njit(cache=True, nogil=True, fastmath=True)
def support(points: Floats, found: Floats, weights: Floats, starts: np.ndarray) -> Floats:
    """Each pair of matches that agree adds the product of their weights, half to each."""
    credit = np.zeros(len(weights), np.float32)
    for row in range(len(starts) - 1):
        for one in range(starts[row], starts[row + 1]):
            for other in range(one + 1, starts[row + 1]):
                dx, dy = points[one, 0] - points[other, 0], points[one, 1] - points[other, 1]
                distance = np.sqrt(dx * dx + dy * dy)
                if NEAREST <= distance <= FARTHEST:
                    ex, ey = dx - found[one, 0] + found[other, 0], dy - found[one, 1] + found[other, 1]
                    if ex * ex + ey * ey < (SLACK + STRETCH * distance) ** 2:
                        credit[one] += weights[one] * weights[other] / 2
                        credit[other] += weights[one] * weights[other] / 2
    return credit
