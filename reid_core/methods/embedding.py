"""The whole animal as one vector, in a space that discounts how one individual's photos vary."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.geometry import size_of
from reid_core.methods.base import Explanation, Scores, Vector, VectorMethod, View, stretched, unit
from reid_core.segmentation.chip import Chip

SHRINKAGE = 2e-3  # of the whole variance within individuals
CLOSE_LIKENESS = 0.4  # the cosine at which heat is shown in full
MOST_DIRECTIONS = 512


@dataclass(frozen=True, eq=False)
class Summarised:
    vector: Floats  # the class token, then the mean token inside the mask at each depth
    summary_length: NDArray[np.int64]
    lean: Floats  # how the tokens change from the left of the body to the right, which tells the flank


@dataclass(frozen=True, eq=False)
class Whitening:
    """A vector has two parts, the class token and the mean tokens, which are whitened and scored apart."""

    summary_length: NDArray[np.int64]
    mean: Floats
    directions: Floats  # in which one individual's photos differ; each lies within one part
    damping: Floats  # for each direction: 0 keeps it, 1 removes it

    def damp(self, vector: Floats) -> Floats:
        return np.subtract(vector, (vector @ self.directions.T * self.damping) @ self.directions, dtype=np.float32)

    def parts(self, vectors: Floats) -> list[Floats]:
        return np.split(vectors, self.summary_length, axis=-1)


class Embedding(VectorMethod[Summarised, Whitening]):
    name = "embedding"
    title = "Overall look"
    version = 3
    features_type, state_type = Summarised, Whitening
    default_weights = (1.2, 0.8)  # the class token, the mean tokens
    weight_spreads = (8.0, 8.0)
    learns_from_names = True

    def describe(self, chip: Chip) -> Summarised:
        means = unit(np.concatenate([unit(shares.sum((0, 1))) for shares in _token_shares(chip)]))
        summary = unit(chip.tokens().summary)
        return Summarised(np.concatenate([summary, means]), np.array([len(summary)]), _lean(chip))

    def fit(self, features: Sequence[Summarised], individuals: NDArray[np.int64]) -> Whitening:
        vectors, cut = np.stack([each.vector for each in features]), int(features[0].summary_length[0])
        groups = [vectors[individuals == individual] for individual in np.unique(individuals)]
        differences = np.concatenate([group - group.mean(0) for group in groups])
        directions, damping = [], []
        for start, end in ((0, cut), (cut, vectors.shape[1])):
            _, spread, axes = np.linalg.svd(differences[:, start:end], full_matrices=False)
            variances = spread[: min(len(vectors) - len(groups), MOST_DIRECTIONS)] ** 2
            floor = SHRINKAGE * variances.sum() + 1e-9
            directions.append(np.pad(axes[: len(variances)], ((0, 0), (start, vectors.shape[1] - end))))
            damping.append(1 - np.sqrt(floor / (variances + floor)))
        mean = vectors.sum(0) / (len(vectors) + 1)  # short of the true mean, so that a lone animal keeps a direction
        return Whitening(np.array([cut]), mean, np.concatenate(directions), np.concatenate(damping))

    def encode(self, features: Summarised) -> Vector:
        whitened = self.state.damp(features.vector - self.state.mean)
        return Vector(np.concatenate([unit(part) for part in self.state.parts(whitened)]))

    def retrieve(self, query: Summarised, view: View) -> Scores:
        encoded = self.encode(query).vector
        own = self.state.parts(encoded)
        likeness = [
            np.stack([part @ mine for part, mine in zip(self.state.parts(block), own, strict=True)], axis=1)
            for block in self.blocks
        ]
        return Scores(np.vstack(likeness), encoded)

    def explain(self, query: Chip, candidate: Chip, scores: Scores, row: int) -> Explanation:
        def alike(x: float, y: float) -> Floats:
            own, other = query.tokens().grids[-1], candidate.tokens().grids[-1]
            token = own[min(int(y * len(own)), len(own) - 1), min(int(x * own.shape[1]), own.shape[1] - 1)]
            likeness = unit(other) @ unit(token)
            return stretched(likeness, float(np.quantile(likeness, 0.8)))

        strength = np.clip(scores.signals[row].mean() / CLOSE_LIKENESS, 0, 1)  # so that a poor match looks poor
        return Explanation(
            strength * self._heat(query, self.vector(row)), strength * self._heat(candidate, scores.workings), alike
        )

    def _heat(self, chip: Chip, other: Floats) -> Floats:
        """Each token's share of the dot product with the other animal. The class token has no place to show."""
        target = self.state.damp(other)
        start, heat = len(chip.tokens().summary), np.zeros(chip.tokens().grids[0].shape[:2], np.float32)
        for shares in _token_shares(chip):
            part = slice(start, start := start + shares.shape[2])
            cover = _cover(chip, shares)
            # The catalog's mean is taken from each token in proportion to its weight.
            own = shares / np.linalg.norm(shares.sum((0, 1))) / 3**0.5 - cover[..., None] * self.state.mean[part]
            heat += cv2.resize(own @ target[part], size_of(heat))
        return stretched(cv2.GaussianBlur(heat, (0, 0), 0.7))


def _cover(chip: Chip, grid: Floats) -> Floats:
    """Each token's weight in the animal; they sum to one."""
    cover = cv2.resize(chip.mask.astype(np.float32), size_of(grid), interpolation=cv2.INTER_AREA) + 1e-6
    return cover / cover.sum()


def _lean(chip: Chip) -> Floats:
    grid = chip.tokens().grids[-1]
    cover, columns = _cover(chip, grid), np.arange(grid.shape[1])
    return unit(np.tensordot(cover * (columns - cover.sum(0) @ columns), grid))


def _token_shares(chip: Chip) -> list[Floats]:
    return [grid * _cover(chip, grid)[..., None] for grid in chip.tokens().grids]
