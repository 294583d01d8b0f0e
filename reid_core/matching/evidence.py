"""Why a candidate ranks where it does: each method's explanation, in proportion to its share of the score."""

from collections.abc import Callable

import numpy as np

from reid_core.arrays import Floats, Rgb
from reid_core.geometry import resize, size_of
from reid_core.matching import drawing
from reid_core.matching.matcher import Ranking
from reid_core.methods.base import Explanation, stretched
from reid_core.segmentation.chip import Chip

MOST_LINES = 24
LINE_SPACING = 0.05  # of the picture


class Evidence:
    def __init__(self, query: Chip, candidate: Chip, ranking: Ranking, row: int) -> None:
        self.query, self.candidate = query, candidate
        self.shares = ranking.shares(row)  # by method
        self._explanations = {
            name: method.explain(query, candidate, ranking.scores[name], row)
            for name, method in ranking.methods.items()
        }
        strength = ranking.strength(row) ** 0.5  # a weaker candidate looks cooler, whichever method likes it
        self.query_heat = strength * self._blend(query, lambda explanation: explanation.query_heat)
        self.candidate_heat = strength * self._blend(candidate, lambda explanation: explanation.candidate_heat)
        self.pairs = np.concatenate([explanation.pairs for explanation in self._explanations.values()])

    def side_by_side(self) -> Rgb:
        return drawing.side_by_side(self.query.rgb, self.candidate.rgb)

    def heatmaps(self) -> tuple[Rgb, Rgb]:
        """Where the two agree: on the query, and on the candidate."""
        return (
            drawing.heat_picture(self.query.rgb, self.query_heat),
            drawing.heat_picture(self.candidate.rgb, self.candidate_heat),
        )

    def heatmap(self) -> Rgb:
        return drawing.side_by_side(*self.heatmaps())

    def lines(self) -> Rgb:
        """The strongest matched patches, thinned out so that each line can be followed."""
        shown = self.pairs[:1]
        for pair in self.pairs:
            if len(shown) < MOST_LINES and np.linalg.norm(shown[:, :2] - pair[:2], axis=1).min() > LINE_SPACING:
                shown = np.vstack([shown, pair])
        return drawing.side_by_side(self.query.rgb, self.candidate.rgb, shown)

    def spot_heat(self, x: float, y: float) -> Floats:
        """Where the candidate is most like one spot of the query, given as fractions of its chip."""
        return stretched(self._blend(self.candidate, lambda explanation: explanation.alike(x, y)))

    def spot(self, x: float, y: float) -> tuple[Rgb, Rgb]:
        return drawing.marked(self.query.rgb, x, y), drawing.heat_picture(self.candidate.rgb, self.spot_heat(x, y))

    def _blend(self, chip: Chip, heat_of: Callable[[Explanation], Floats]) -> Floats:
        heats = [
            self.shares[name] * resize(heat_of(each), size_of(chip.mask)) for name, each in self._explanations.items()
        ]
        return np.clip(np.sum(heats, axis=0), 0, 1) * chip.mask
