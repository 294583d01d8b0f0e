"""The notches of a fin's trailing edge, compared by their curvature."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.methods.base import Explanation, NothingToFit, Scores, Vector, VectorMethod, View
from reid_core.methods.fin_curve.curvature import SCALES, SPANS, STEPS, curvature
from reid_core.methods.fin_curve.pairing import paired
from reid_core.methods.fin_curve.warping import likenesses
from reid_core.patterns.fin.edge import edge_of
from reid_core.patterns.fin.tracing import edge_edition
from reid_core.profiles import FIN, Settings
from reid_core.segmentation.chip import Chip

CLOSER_LOOK = 512  # rows that the first pass hands on


@dataclass(frozen=True, eq=False)
class Curve:
    vector: Floats  # the curvature
    shape: Floats
    facing: NDArray[np.int64]


class FinCurve(VectorMethod[Curve, NothingToFit]):
    name = "fin-curve"
    title = "Notches of the edge"
    version = 1
    features_type, state_type = Curve, NothingToFit
    default_weights = (20.0,)
    weight_spreads = (15.0,)

    @classmethod
    def why_not(cls, settings: Settings) -> str | None:
        return None if settings.profile == FIN else f"The method {cls.name} needs the profile {FIN}."

    @classmethod
    def edition(cls, settings: Settings) -> str:
        return f"{cls.version}-{edge_edition(settings)}"

    def describe(self, chip: Chip) -> Curve:
        edge = edge_of(chip, self.settings)
        return Curve(curvature(edge.shape).ravel(), edge.shape, np.array([edge.facing]))

    def fit(self, features: Sequence[Curve], individuals: NDArray[np.int64]) -> NothingToFit:
        return NothingToFit()

    def encode(self, features: Curve) -> Vector:
        return Vector(features.vector)

    def retrieve(self, query: Curve, view: View) -> Scores:
        readings, closer = [curvature(query.shape, span) for span in SPANS], np.arange(len(view.allowed))

        def best(vectors: Floats, stride: int) -> Floats:
            return np.max([likenesses(reading, _edges(vectors), stride) for reading in readings[::stride]], axis=0)

        scores = np.zeros(len(closer), np.float32)
        if len(closer) > CLOSER_LOOK:
            scores = np.concatenate([best(block, stride=2) for block in self.blocks])
            closer = np.argsort(np.where(view.allowed, -scores, np.inf), kind="stable")[:CLOSER_LOOK]
        exact = best(np.stack([self.vector(row) for row in closer.tolist()]), stride=1)
        scores = np.minimum(scores, np.median(exact))
        scores[closer] = exact
        return Scores(scores[:, None])

    def distances(self, vectors: Floats) -> Floats:
        """Between all of these entries."""
        alike = np.stack([likenesses(each, _edges(vectors)) for each in _edges(vectors)])
        own = np.diag(alike) + 1e-6
        return np.maximum(1 - (alike + alike.T) / (own + own[:, None]), 0)

    def explain(self, query: Chip, candidate: Chip, scores: Scores, row: int) -> Explanation:
        own, other = edge_of(query, self.settings), edge_of(candidate, self.settings)
        pairing = paired(own.shape, other.shape)
        steps, support = pairing.steps, pairing.first.support[pairing.steps[:, 0]]

        def alike(x: float, y: float) -> Floats:
            step = np.interp(own.nearest(query, STEPS, x, y), steps[:, 0], steps[:, 1])
            return other.heat(candidate, np.exp(-(((np.arange(STEPS) - step) / 8) ** 2)))

        best = steps[(-support).argsort()[: int((support > 0.5).sum())]]
        return Explanation(
            own.heat(query, pairing.first.support),
            other.heat(candidate, pairing.second.support),
            alike,
            np.c_[own.fractions(query, STEPS)[best[:, 0]], other.fractions(candidate, STEPS)[best[:, 1]]],
        )


def _edges(vectors: Floats) -> Floats:
    return vectors.reshape(-1, STEPS, len(SCALES))
