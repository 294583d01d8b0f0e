"""CATLA: the whole animal as one vector, from a transformer that is tuned on the catalog's names."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import cv2
import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.methods.base import Explanation, Scores, Vector, VectorMethod, View, stretched, unit
from reid_core.methods.catla.recipe import PRESETS, CatlaRecipe
from reid_core.methods.token_likeness import heat_like_spot
from reid_core.methods.trained import Course, TrainedMethod
from reid_core.methods.whitening import Whitening, fit_whitening
from reid_core.segmentation.chip import Chip

if TYPE_CHECKING:
    from reid_core.methods.catla.network import CatlaNetwork
    from reid_core.models.networks import Lesson

SHRINKAGE = 7e-4
CLOSE_LIKENESS = 0.6  # the cosine at which heat is shown in full


class Catla(TrainedMethod[Vector, Whitening, Vector], VectorMethod[Vector, Whitening]):
    name = "catla"
    title = "Learned overall look"
    summary = "Learns what sets your individuals apart in their whole look. Suits faces and plain or patchy coats."
    version = 1
    presets = PRESETS
    features_type, state_type = Vector, Whitening
    default_weights = (2.0, 4.0)  # the summary, the rows
    weight_spreads = (6.0, 6.0)
    learns_from_names = True

    @classmethod
    def build(cls, recipe: CatlaRecipe) -> "CatlaNetwork":
        from reid_core.methods.catla.network import CatlaNetwork

        return CatlaNetwork(recipe)

    @classmethod
    def lesson(cls, network: "CatlaNetwork", course: Course) -> "Lesson":
        from reid_core.methods.catla.lesson import CatlaLesson

        return CatlaLesson(network, course)

    def describe(self, chip: Chip) -> Vector:
        summary, rows = self.network.summary_and_rows(chip)
        return Vector(np.concatenate([unit(unit(summary).ravel()), unit(rows.ravel())]))

    def fit(self, features: Sequence[Vector], individuals: NDArray[np.int64]) -> Whitening:
        vectors = np.stack([each.vector for each in features])
        # With each animal as its own individual, the vectors are only centred.
        groups = individuals if self.network.recipe.whiten else np.arange(len(vectors))
        summary_length = vectors.shape[1] - self.network.recipe.rows * self.network.channels
        return fit_whitening(vectors, summary_length, groups, SHRINKAGE)

    def encode(self, features: Vector) -> Vector:
        return Vector(self.state.whitened(features.vector))

    def retrieve(self, query: Vector, view: View) -> Scores:
        encoded = self.encode(query).vector
        return Scores(self.state.cosines(encoded, self.blocks), encoded)

    def explain(self, query: Chip, candidate: Chip, scores: Scores, row: int) -> Explanation:
        (own, own_attention), (other, other_attention) = map(self.network.grid_and_attention, (query, candidate))
        strength = np.clip(scores.signals[row].mean() / CLOSE_LIKENESS, 0, 1)  # so that a poor match looks poor
        return Explanation(
            strength * self._heat(own, own_attention, self.vector(row)),
            strength * self._heat(other, other_attention, scores.workings),
            lambda x, y: heat_like_spot(own, other, x, y),
        )

    def _heat(self, grid: Floats, attention: Floats, other: Floats) -> Floats:
        """The attention map, dimmed where a token does little for its row's likeness to the other animal."""
        targets = self.state.parts(self.state.damp(other))[1].reshape(-1, grid.shape[2], 1)
        shares = (grid.reshape(len(targets), -1, grid.shape[2]) @ targets).reshape(attention.shape)
        agreement = stretched(shares, float(np.quantile(shares, 0.25)))
        return stretched(cv2.GaussianBlur(np.sqrt(attention) * agreement, (0, 0), 0.7))
