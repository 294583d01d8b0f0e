"""The whole animal as one vector, in a space that discounts how one individual's photos vary."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.geometry import size_of
from reid_core.methods.base import Explanation, Scores, Vector, VectorMethod, View, stretched, unit
from reid_core.methods.token_likeness import heat_like_spot
from reid_core.methods.whitening import Whitening, fit_whitening
from reid_core.segmentation.chip import Chip

CLOSE_LIKENESS = 0.4  # the cosine at which heat is shown in full


@dataclass(frozen=True, eq=False)
class Summarised:
    vector: Floats  # the class token, then the mean token inside the mask at each depth
    summary_length: NDArray[np.int64]
    lean: Floats  # how the tokens change from the left of the body to the right, which tells the flank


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
        return fit_whitening(vectors, cut, individuals)

    def encode(self, features: Summarised) -> Vector:
        return Vector(self.state.whitened(features.vector))

    def retrieve(self, query: Summarised, view: View) -> Scores:
        encoded = self.encode(query).vector
        return Scores(self.state.cosines(encoded, self.blocks), encoded)

    def explain(self, query: Chip, candidate: Chip, scores: Scores, row: int) -> Explanation:
        def alike(x: float, y: float) -> Floats:
            return heat_like_spot(query.tokens().grids[-1], candidate.tokens().grids[-1], x, y)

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
