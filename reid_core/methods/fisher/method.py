"""Overlapping patches of the pattern, embedded by an ArcFace network and gathered into one Fisher vector."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.methods.base import Explanation, Scores, Vector, VectorMethod, View
from reid_core.methods.body_spots.patch_set import (
    PatchSet,
    Projection,
    alike_between,
    describe_patches,
    learn_projection,
    painted,
    sample_codes,
)
from reid_core.methods.body_spots.recipe import SpotRecipe
from reid_core.methods.fisher.vectors import Mixture, fisher_vector, learn_mixture, shares
from reid_core.methods.trained import Course, TrainedMethod
from reid_core.recipes import Recipe, require
from reid_core.segmentation.chip import Chip

if TYPE_CHECKING:
    from reid_core.models.networks import Lesson, Network

CLOSE_LIKENESS = 0.15  # the cosine at which heat is shown in full


@dataclass(frozen=True, kw_only=True)
class FisherRecipe(SpotRecipe):
    gaussians: int = 192
    margin: float = 15.0  # of ArcFace, in degrees
    scale: float = 20.0  # of ArcFace

    def __post_init__(self) -> None:
        super().__post_init__()
        require(1 <= self.gaussians <= 512, "gaussians is 1 to 512")
        require(0 <= self.margin <= 60 and 1 <= self.scale <= 128, "margin is 0 to 60, and scale is 1 to 128")


@dataclass(frozen=True, eq=False)
class Vocabulary(Projection, Mixture):
    """The PCA, and the mixture of what it gives."""


class Fisher(TrainedMethod[PatchSet, Vocabulary, Vector], VectorMethod[PatchSet, Vocabulary]):
    name = "fisher"
    title = "Learned patches, pooled"
    summary = "Learns small parts of the coat and pools them, wherever they lie; suits bold patterns such as a zebra's."
    version = 1
    features_type, state_type = PatchSet, Vocabulary
    default_weights = (25.0,)
    weight_spreads = (20.0,)
    reads_pattern = True
    presets: ClassVar[Mapping[str, Recipe]] = {
        "default": FisherRecipe(
            steps=450,
            learning_rate=2e-3,
            overlap=0.85,
            dimensions=128,
            components=48,
            whitening=0.75,
            body_side=640,
            input_side=44,
            rim=0.25,
            copies=2,
            spread=18.0,
            stretch=1.3,
        ),
        "paper": FisherRecipe(
            steps=5000,
            learning_rate=1e-3,
            overlap=0.85,
            dimensions=512,
            components=64,
            whitening=0.0,
            gaussians=32,
            rim=0.0,
            input_side=112,
            pretrained=False,
            stages=4,
            margin=28.6,
            scale=64.0,
        ),
    }

    @classmethod
    def build(cls, recipe: FisherRecipe) -> "Network":
        from reid_core.methods.body_spots.network import PatchNetwork

        return PatchNetwork(recipe)

    @classmethod
    def lesson(cls, network: Any, course: Course) -> "Lesson":
        from reid_core.methods.fisher.lesson import ArcFaceLesson

        return ArcFaceLesson(network, course)

    def describe(self, chip: Chip) -> PatchSet:
        return describe_patches(chip, self.network)

    def fit(self, features: Sequence[PatchSet], individuals: NDArray[np.int64]) -> Vocabulary:
        codes, recipe = sample_codes(features), self.network.recipe
        projection = learn_projection(codes, recipe)
        return Vocabulary(**vars(projection), **vars(learn_mixture(projection.project(codes), recipe.gaussians)))

    def encode(self, features: PatchSet) -> Vector:
        return Vector(fisher_vector(self.state.project(features.codes), self.state))

    def retrieve(self, query: PatchSet, view: View) -> Scores:
        vector = self.encode(query).vector
        return Scores(np.concatenate([block @ vector for block in self.blocks])[:, None], query)

    def explain(self, query: Chip, candidate: Chip, scores: Scores, row: int) -> Explanation:
        own, other = scores.workings, self.describe(candidate)
        return Explanation(
            self._heat(own, self.vector(row)),
            self._heat(other, self.encode(own).vector),
            alike_between(own, other, self.state),
        )

    def _heat(self, patches: PatchSet, other: Floats) -> Floats:
        """Each patch's share of the cosine, on a fixed scale so that a poor match looks poor."""
        parts = shares(self.state.project(patches.codes), self.state, other) / CLOSE_LIKENESS
        return painted(patches, parts * len(parts) / 2) * np.clip(parts.sum(), 0, 1)
