"""The whole pattern as one learned vector, compared by its cosine."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.methods.base import Explanation, NothingToFit, Scores, Vector, VectorMethod, View, stretched, unit
from reid_core.methods.pattern_softmax.picture import Picture, picture_of
from reid_core.methods.pattern_softmax.recipe import PRESETS, SoftmaxRecipe
from reid_core.methods.token_likeness import heat_like_spot
from reid_core.methods.trained import Course, TrainedMethod
from reid_core.segmentation.chip import Chip

if TYPE_CHECKING:
    from reid_core.methods.pattern_softmax.network import SoftmaxNetwork
    from reid_core.models.networks import Lesson

CLOSE_LIKENESS = 0.7  # the cosine at which heat is shown in full


class PatternSoftmax(TrainedMethod[Vector, NothingToFit, Vector], VectorMethod[Vector, NothingToFit]):
    name = "pattern-softmax"
    title = "Learned whole pattern"
    summary = "Learns each individual's coat pattern as a whole. Suits bold stripes and patches, seen side-on."
    version = 1
    presets = PRESETS
    features_type, state_type = Vector, NothingToFit
    default_weights = (5.0,)
    weight_spreads = (6.0,)
    reads_pattern = True

    @classmethod
    def build(cls, recipe: SoftmaxRecipe) -> "SoftmaxNetwork":
        from reid_core.methods.pattern_softmax.network import SoftmaxNetwork

        return SoftmaxNetwork(recipe)

    @classmethod
    def lesson(cls, network: "SoftmaxNetwork", course: Course) -> "Lesson":
        from reid_core.methods.pattern_softmax.lesson import SoftmaxLesson

        return SoftmaxLesson(network, course)

    def describe(self, chip: Chip) -> Vector:
        return Vector(unit(self._seen(chip)[1].mean((0, 1))))

    def fit(self, features: Sequence[Vector], individuals: NDArray[np.int64]) -> NothingToFit:
        return NothingToFit()

    def encode(self, features: Vector) -> Vector:
        return features

    def retrieve(self, query: Vector, view: View) -> Scores:
        return Scores(np.concatenate([block @ query.vector for block in self.blocks])[:, None], query.vector)

    def explain(self, query: Chip, candidate: Chip, scores: Scores, row: int) -> Explanation:
        """Heat is each place's share of the cosine."""
        (own, own_grid), (other, other_grid) = self._seen(query), self._seen(candidate)
        strength = np.clip(scores.signals[row, 0] / CLOSE_LIKENESS, 0, 1)  # so that a poor match looks poor
        return Explanation(
            strength * own.on_chip(stretched(own_grid @ self.vector(row))),
            strength * other.on_chip(stretched(other_grid @ scores.workings)),
            lambda x, y: other.on_chip(heat_like_spot(own_grid, other_grid, *own.in_view(x, y))),
        )

    def _seen(self, chip: Chip) -> tuple[Picture, Floats]:
        picture = picture_of(chip, self.network.recipe)
        return picture, self.network.grid(picture.view(self.network.recipe.side))
