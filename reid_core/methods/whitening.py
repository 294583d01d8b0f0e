"""A space for vectors that discounts how one individual's photos vary."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.methods.base import unit

SHRINKAGE = 2e-3  # of the whole variance within individuals
MOST_DIRECTIONS = 512


@dataclass(frozen=True, eq=False)
class Whitening:
    """A vector has two parts, a summary and the rest, which are whitened and scored apart."""

    summary_length: NDArray[np.int64]
    mean: Floats
    directions: Floats  # in which one individual's photos differ; each lies within one part
    damping: Floats  # for each direction: 0 keeps it, 1 removes it

    def damp(self, vector: Floats) -> Floats:
        return np.subtract(vector, (vector @ self.directions.T * self.damping) @ self.directions, dtype=np.float32)

    def parts(self, vectors: Floats) -> list[Floats]:
        return np.split(vectors, self.summary_length, axis=-1)

    def whitened(self, vector: Floats) -> Floats:
        return np.concatenate([unit(part) for part in self.parts(self.damp(vector - self.mean))])

    def cosines(self, whitened: Floats, blocks: Sequence[Floats]) -> Floats:
        """The blocks' rows x the two parts."""
        own = self.parts(whitened)
        return np.vstack(
            [np.stack([part @ mine for part, mine in zip(self.parts(block), own, strict=True)], 1) for block in blocks]
        )


def fit_whitening(
    vectors: Floats, summary_length: int, individuals: NDArray[np.int64], shrinkage: float = SHRINKAGE
) -> Whitening:
    groups = [vectors[individuals == individual] for individual in np.unique(individuals)]
    differences = np.concatenate([group - group.mean(0) for group in groups])
    directions, damping = [], []
    for start, end in ((0, summary_length), (summary_length, vectors.shape[1])):
        _, spread, axes = np.linalg.svd(differences[:, start:end], full_matrices=False)
        variances = spread[: min(len(vectors) - len(groups), MOST_DIRECTIONS)] ** 2
        floor = shrinkage * variances.sum() + 1e-9
        directions.append(np.pad(axes[: len(variances)], ((0, 0), (start, vectors.shape[1] - end))))
        damping.append(1 - np.sqrt(floor / (variances + floor)))
    mean = vectors.sum(0) / (len(vectors) + 1)  # short of the true mean, so that a lone animal keeps a direction
    return Whitening(np.array([summary_length]), mean, np.concatenate(directions), np.concatenate(damping))
