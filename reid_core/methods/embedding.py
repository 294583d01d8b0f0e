"""The whole animal as one vector, in a space that discounts how one individual's photos vary."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.geometry import size_of
from reid_core.methods.base import Explanation, Method, Scores, View, stretched, unit
from reid_core.segmentation.chip import Chip

SHRINKAGE = 1e-3  # of the whole variance within individuals
MOST_DIRECTIONS = 512


@dataclass(frozen=True, eq=False)
class Vector:
    vector: Floats


@dataclass(frozen=True, eq=False)
class Whitening:
    mean: Floats
    directions: Floats  # in which one individual's photos differ
    damping: Floats  # for each direction: 0 keeps it, 1 removes it

    def damp(self, vector: Floats) -> Floats:
        return vector - (vector @ self.directions.T * self.damping) @ self.directions


class Embedding(Method[Vector, Whitening, Vector]):
    name = "embedding"
    title = "Overall look"
    version = 1
    features_type = entry_type = Vector
    state_type = Whitening
    default_weights = (4.0,)
    learns_from_names = True

    def describe(self, chip: Chip) -> Vector:
        """The class token, then the mean token inside the mask at each depth."""
        parts = [chip.tokens().summary, *(shares.sum((0, 1)) for shares in _token_shares(chip))]
        return Vector(unit(np.concatenate([unit(part) for part in parts])))

    def fit(self, features: Sequence[Vector], individuals: NDArray[np.int64]) -> Whitening:
        vectors = np.stack([each.vector for each in features])
        groups = [vectors[individuals == individual] for individual in np.unique(individuals)]
        differences = np.concatenate([group - group.mean(0) for group in groups])
        _, spread, directions = np.linalg.svd(differences, full_matrices=False)
        count = min(len(vectors) - len(groups), MOST_DIRECTIONS)
        variances = spread[:count] ** 2
        floor = SHRINKAGE * variances.sum() + 1e-9
        mean = vectors.sum(0) / (len(vectors) + 1)  # short of the true mean, so that a lone animal keeps a direction
        return Whitening(mean, directions[:count], 1 - np.sqrt(floor / (variances + floor)))

    def encode(self, features: Vector) -> Vector:
        return Vector(unit(self.state.damp(features.vector - self.state.mean)))

    def enrolled(self, entries: Sequence[Vector]) -> Self:
        grown = super().enrolled(entries)
        vars(grown).pop("_matrix", None)
        return grown

    @cached_property
    def _matrix(self) -> Floats:
        return np.stack([entry.vector for entry in self.entries])

    def retrieve(self, query: Vector, view: View) -> Scores:
        encoded = self.encode(query).vector
        return Scores((self._matrix @ encoded)[:, None], encoded)

    def explain(self, query: Chip, candidate: Chip, scores: Scores, row: int) -> Explanation:
        def alike(x: float, y: float) -> Floats:
            own, other = query.tokens().grids[-1], candidate.tokens().grids[-1]
            token = own[min(int(y * len(own)), len(own) - 1), min(int(x * own.shape[1]), own.shape[1] - 1)]
            likeness = unit(other) @ unit(token)
            return stretched(likeness, float(np.quantile(likeness, 0.8)))

        return Explanation(self._heat(query, self.entries[row].vector), self._heat(candidate, scores.workings), alike)

    def _heat(self, chip: Chip, other: Floats) -> Floats:
        """Each token's share of the dot product with the other animal. The class token has no place to show."""
        target = self.state.damp(other)
        start, heat = len(chip.tokens().summary), np.zeros(chip.tokens().grids[0].shape[:2], np.float32)
        for shares in _token_shares(chip):
            part = slice(start, start := start + shares.shape[2])
            cover = _cover(chip, shares)
            # The catalog's mean is taken from each token in proportion to its weight.
            own = shares / np.linalg.norm(shares.sum((0, 1))) / 2 - cover[..., None] * self.state.mean[part]
            heat += cv2.resize(own @ target[part], size_of(heat))
        return stretched(cv2.GaussianBlur(heat, (0, 0), 0.7))


def _cover(chip: Chip, grid: Floats) -> Floats:
    """Each token's weight in the animal; they sum to one."""
    cover = cv2.resize(chip.mask.astype(np.float32), size_of(grid), interpolation=cv2.INTER_AREA) + 1e-6
    return cover / cover.sum()


def _token_shares(chip: Chip) -> list[Floats]:
    return [grid * _cover(chip, grid)[..., None] for grid in chip.tokens().grids]
