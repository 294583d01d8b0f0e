"""finFindR's method: the colours along the trailing edge, embedded in a hyperbolic space."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.geometry import fitted, resize, resize_mask, size_of
from reid_core.methods.base import Explanation, NothingToFit, Scores, Vector, VectorMethod, View, stretched, unit
from reid_core.methods.fin_network.hyperbolic import cosh_of_distances
from reid_core.methods.fin_network.recipe import PRESETS, FinRecipe
from reid_core.methods.fin_network.samples import STEPS, Strip, at_standard_length
from reid_core.methods.trained import Course, TrainedMethod
from reid_core.patterns.fin.edge import Edge, edge_of
from reid_core.patterns.fin.tracing import edge_edition, trace_of
from reid_core.profiles import FIN, Settings
from reid_core.segmentation.chip import Chip

if TYPE_CHECKING:
    from reid_core.methods.fin_network.network import FinNetwork
    from reid_core.models.networks import Lesson

COURSE_SIDE = 560


class FinEmbedding(TrainedMethod[Vector, NothingToFit, Vector], VectorMethod[Vector, NothingToFit]):
    name = "fin-network"
    title = "Learned edge"
    summary = "Learns the notches and colours along the trailing edge. Needs many fins that were seen more than once."
    version = 1
    presets = PRESETS
    profiles = (FIN,)
    features_type, state_type = Vector, NothingToFit
    default_weights = (2.0,)
    weight_spreads = (2.0,)

    @classmethod
    def edition(cls, settings: Settings) -> str:
        return f"{super().edition(settings)}-{edge_edition(settings)}"

    @classmethod
    def build(cls, recipe: FinRecipe) -> "FinNetwork":
        from reid_core.methods.fin_network.network import FinNetwork

        return FinNetwork(recipe)

    @classmethod
    def lesson(cls, network: "FinNetwork", course: Course) -> "Lesson":
        from reid_core.methods.fin_network.lesson import FinLesson

        return FinLesson(network, course)

    @classmethod
    def for_course(cls, chip: Chip, settings: Settings) -> Chip:
        """Traced first, while the sharp pixels are at hand."""
        region, size = replace(chip.region, trace=trace_of(chip, settings)), fitted(size_of(chip.rgb), COURSE_SIDE)
        small = super().for_course(chip, settings)
        return replace(small, region=region, rgb=resize(chip.rgb, size), mask=resize_mask(chip.mask, size))

    def describe(self, chip: Chip) -> Vector:
        return Vector(self.network.point(_colours(chip, edge_of(chip, self.settings))))

    def fit(self, features: Sequence[Vector], individuals: NDArray[np.int64]) -> NothingToFit:
        return NothingToFit()

    def encode(self, features: Vector) -> Vector:
        return features

    def retrieve(self, query: Vector, view: View) -> Scores:
        return Scores(-np.vstack([np.arccosh(cosh_of_distances(block, query.vector[None])) for block in self.blocks]))

    def distances(self, vectors: Floats) -> Floats:
        """Between all of these entries."""
        return np.arccosh(cosh_of_distances(vectors, vectors))

    def explain(self, query: Chip, candidate: Chip, scores: Scores, row: int) -> Explanation:
        own, other = edge_of(query, self.settings), edge_of(candidate, self.settings)
        parts = [unit(self.network.parts(_colours(*each))) for each in ((query, own), (candidate, other))]
        likeness = np.clip(parts[0] @ parts[1].T, 0, 1)

        def along(values: np.ndarray) -> np.ndarray:
            return np.interp(np.linspace(-0.5, len(values) - 0.5, STEPS), np.arange(len(values)), values)

        def alike(x: float, y: float) -> Floats:
            stretch = own.nearest(query, STEPS, x, y) * len(likeness) // STEPS
            return stretched(other.heat(candidate, along(likeness[stretch])))

        agreement = along(np.diag(likeness))
        return Explanation(own.heat(query, agreement), other.heat(candidate, agreement), alike)


def _colours(chip: Chip, edge: Edge) -> Floats:
    return at_standard_length(Strip.of(chip.rgb, edge).colours())
