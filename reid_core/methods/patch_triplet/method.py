"""Matches the pattern's patches one by one, and ranks by their votes, by their arrangement, or by both."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.methods.base import Explanation, Scores, View, unit
from reid_core.methods.body_spots.patch_set import (
    PatchSet,
    Projection,
    alike_between,
    describe_patches,
    learn_projection,
    painted,
    sample_codes,
    to_bytes,
)
from reid_core.methods.body_spots.recipe import PATCH_SIDE, SpotRecipe
from reid_core.methods.patch_triplet.topology import WORST, Filtered, filter_by_angles
from reid_core.methods.patch_triplet.votes import bars, distances_of, votes
from reid_core.methods.trained import Course, TrainedMethod
from reid_core.recipes import Recipe, require
from reid_core.segmentation.chip import Chip

if TYPE_CHECKING:
    from reid_core.models.networks import Lesson, Network

VOTES, TOPOLOGY, BOTH = "votes", "topology", "both"
ROWS_AT_ONCE = 32
SIGNAL_UNIT = 0.003  # about what chance gives a patch; signals grow with the logarithm above it
TIE_BREAK = 1e-3  # the weight of votes where topology alone ranks, which orders the rows past the shortlist
NEIGHBOUR_DISTANCE = 0.7  # of a patch's side
FULL_HEAT = 0.15  # a patch's credit


@dataclass(frozen=True, kw_only=True)
class TripletRecipe(SpotRecipe):
    margin: float = 0.8  # between squared distances
    ranking: str = BOTH
    neighbours: int = 8  # photos that one patch votes for
    angles_only: bool = False  # topology ignores how alike the matched patches are, as in the thesis
    tolerance: float = 45.0  # the variation, in degrees, at which a match counts for nothing

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.ranking in (VOTES, TOPOLOGY, BOTH), f"ranking is {VOTES}, {TOPOLOGY} or {BOTH}")
        require(0 < self.margin <= 4 and self.neighbours >= 1, "margin is 0 to 4, and neighbours is 1 or more")
        require(0 < self.tolerance <= WORST, f"tolerance is 0 to {WORST:.0f}")


@dataclass(frozen=True, eq=False)
class Workings:
    patches: PatchSet
    vectors: Floats
    bar: Floats  # for each patch, the distance at which a match is no better than chance
    votes: Floats  # the signal, for each row


class PatchTriplet(TrainedMethod[PatchSet, Projection, PatchSet]):
    name = "patch-triplet"
    title = "Learned patches, matched"
    summary = (
        "Learns small parts of the coat and finds each in the other photo; suits animals that bend, such as seals."
    )
    version = 1
    features_type, state_type, entry_type = PatchSet, Projection, PatchSet
    default_weights = (1.5, 1.5)  # votes, topology
    weight_spreads = (1.5, 1.5)
    reads_pattern = True
    presets: ClassVar[Mapping[str, Recipe]] = {
        "default": TripletRecipe(
            steps=400,
            learning_rate=2e-3,
            overlap=0.75,
            dimensions=512,
            components=64,
            body_side=560,
            input_side=42,
            copies=7,
            spread=24.0,
        ),
        "paper": TripletRecipe(
            steps=5000,
            learning_rate=1e-3,
            overlap=0.75,
            dimensions=512,
            components=0,
            rim=0.0,
            input_side=PATCH_SIDE,
            pretrained=False,
            stages=3,
            copies=7,
            trained_copies=7,
            spread=30.0,
            pairs=2,
            ranking=TOPOLOGY,
            angles_only=True,
            tolerance=WORST,
        ),
    }

    _entries: tuple[PatchSet, ...] = ()

    @classmethod
    def build(cls, recipe: TripletRecipe) -> "Network":
        from reid_core.methods.body_spots.network import PatchNetwork

        return PatchNetwork(recipe)

    @classmethod
    def lesson(cls, network: Any, course: Course) -> "Lesson":
        from reid_core.methods.patch_triplet.lesson import TripletLesson

        return TripletLesson(network, course)

    def describe(self, chip: Chip) -> PatchSet:
        return describe_patches(chip, self.network)

    def fit(self, features: Sequence[PatchSet], individuals: NDArray[np.int64]) -> Projection:
        return learn_projection(sample_codes(features), self.network.recipe)

    def encode(self, features: PatchSet) -> PatchSet:
        return replace(features, codes=to_bytes(self.state.project(features.codes)))

    def enrolled(self, entries: Sequence[PatchSet]) -> Self:
        grown = copy.copy(self)
        grown._entries = (*self._entries, *entries)
        return grown

    def retrieve(self, query: PatchSet, view: View) -> Scores:
        vectors, likeness = self.state.project(query.codes), []
        for start in range(0, len(self._entries), ROWS_AT_ONCE):
            codes = [entry.codes for entry in self._entries[start : start + ROWS_AT_ONCE]]
            cosines = unit(np.concatenate(codes, dtype=np.float32)) @ vectors.T
            likeness += [part.max(0) for part in np.split(cosines, np.cumsum([*map(len, codes)])[:-1])]
        nearest = distances_of(np.stack(likeness))
        bar = bars(nearest[view.allowed], self.network.recipe.neighbours)
        voted = np.log1p(votes(nearest, bar).mean(1) / SIGNAL_UNIT)
        return Scores(np.c_[voted, np.zeros_like(voted)], Workings(query, vectors, bar, voted))

    def rescore(self, scores: Scores, shortlist: NDArray[np.int64], view: View) -> Scores:
        workings, ranking = scores.workings, self.network.recipe.ranking
        if ranking == VOTES:
            return scores
        arranged = np.zeros_like(workings.votes)
        for row in shortlist.tolist():
            arranged[row] = np.log1p(self._credit(workings, self._filtered(workings, row)).mean() / SIGNAL_UNIT)
        return Scores(np.c_[workings.votes * (TIE_BREAK if ranking == TOPOLOGY else 1), arranged], workings)

    def explain(self, query: Chip, candidate: Chip, scores: Scores, row: int) -> Explanation:
        workings, other = scores.workings, self.describe(candidate)
        filtered, entry = self._filtered(workings, row), self._entries[row]
        heat = self._fit_of(filtered) * votes(filtered.distances, workings.bar) / FULL_HEAT
        carried = np.zeros(len(entry.codes), np.float32)
        np.maximum.at(carried, filtered.matches, heat)
        shown = (-heat).argsort()[: np.count_nonzero(heat > 0.3)]
        return Explanation(
            painted(workings.patches, heat),
            painted(entry, carried),
            alike_between(workings.patches, other, self.state),
            np.c_[workings.patches.places, entry.places[filtered.matches]][shown],
        )

    def _filtered(self, workings: Workings, row: int) -> Filtered:
        entry, reach = self._entries[row], round(NEIGHBOUR_DISTANCE / (1 - self.network.recipe.overlap))
        heatmaps = distances_of(unit(entry.codes.astype(np.float32)) @ workings.vectors.T)
        return filter_by_angles(heatmaps, workings.patches.cells, entry.cells, reach)

    def _fit_of(self, filtered: Filtered) -> Floats:
        """From 1 where a match keeps all its angles, to 0."""
        return np.maximum(1 - filtered.variations / self.network.recipe.tolerance, 0)

    def _credit(self, workings: Workings, filtered: Filtered) -> Floats:
        angles_only = self.network.recipe.angles_only
        return self._fit_of(filtered) * (1 if angles_only else votes(filtered.distances, workings.bar))
