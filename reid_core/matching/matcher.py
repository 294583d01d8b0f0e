"""Runs the methods over a gallery and fuses their signals into one ranking."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from reid_core.arrays import Floats
from reid_core.matching.calibration import Calibration
from reid_core.methods import FUSION, METHODS, Description, methods_in, trained_methods
from reid_core.methods.base import Method, Scores, View
from reid_core.profiles import PROFILES, Settings

SHORTLIST = 32  # gallery rows that get the closer look
MOST_OF_ONE = 3

Entries: TypeAlias = dict[str, Any]  # each method's entry for one animal, by the method's name
Weights: TypeAlias = dict[str, Floats]  # one for each signal of each method


@dataclass(frozen=True, eq=False)
class Fit:
    """All that is learned from a catalog."""

    states: dict[str, Any]
    weights: Weights
    validation: str  # how the weights were chosen, in words
    pattern: str
    calibration: Calibration | None = None


def default_weights(settings: Settings) -> Weights:
    """A trained method has none until it is shown to help."""
    trust = PROFILES[settings.profile].pattern_trust
    return {
        name: np.array(method.default_weights, np.float32)
        * (0 if name in trained_methods() else trust if method.reads_pattern else 1 / trust**0.5)
        for name, method in methods_in(settings).items()
    }


@dataclass(frozen=True, eq=False)
class Matcher:
    methods: Mapping[str, Method]
    fit: Fit

    @classmethod
    def empty(cls, settings: Settings, fit: Fit) -> "Matcher":
        settings = replace(settings, chosen_pattern=fit.pattern)
        return cls({name: METHODS[name](settings).using(state) for name, state in fit.states.items()}, fit)

    def encode(self, description: Description) -> Entries:
        return {name: method.encode(description[name]) for name, method in self.methods.items()}

    def enrolled(self, animals: Sequence[Entries]) -> "Matcher":
        if not animals:
            return self
        grown = {name: method.enrolled([each[name] for each in animals]) for name, method in self.methods.items()}
        return replace(self, methods=grown)

    def consulted(self, method: str) -> list[str]:
        """A trained method that has no weight in the fusion is not run for it."""
        if method != FUSION:
            return [method]
        return [name for name in self.methods if name not in trained_methods() or self.fit.weights[name].any()]

    def weighted(self, weights: Weights) -> "Matcher":
        return replace(self, fit=replace(self.fit, weights=self.fit.weights | weights))

    def search(self, query: Description, view: View, method: str = FUSION) -> "Ranking":
        chosen = {name: self.methods[name] for name in self.consulted(method)}
        scores = {name: each.retrieve(query[name], view) for name, each in chosen.items()}
        first = Ranking(chosen, self.fit.weights, view, scores, self.fit.calibration)
        return first.rescored() if method == FUSION else first.alone(method)


@dataclass(frozen=True, eq=False)
class Ranking:
    methods: Mapping[str, Method]
    weights: Weights
    view: View
    scores: Mapping[str, Scores]
    calibration: Calibration | None

    def rescored(self) -> "Ranking":
        shortlist = self.shortlist()
        return replace(
            self,
            scores={name: each.rescore(self.scores[name], shortlist, self.view) for name, each in self.methods.items()},
        )

    def alone(self, name: str) -> "Ranking":
        """By one method, with its default weights: the fusion may have set them to zero."""
        method = self.methods[name]
        weights = {name: np.array(method.default_weights, np.float32)}
        return Ranking({name: method}, weights, self.view, {name: self.scores[name]}, None).rescored()

    def by_individual(self) -> dict[int, float]:
        rows = self.best_rows()
        return dict(zip(self.view.individuals[rows].tolist(), self.fused()[rows].tolist(), strict=True))

    def parts(self) -> dict[str, Floats]:
        """What each method adds to each row's score."""
        return {name: scores.signals @ self.weights[name] for name, scores in self.scores.items()}

    def fused(self) -> Floats:
        return np.sum(list(self.parts().values()), axis=0)

    def rows(self) -> np.ndarray:
        """The allowed rows, best first."""
        order = (-self.fused()).argsort(kind="stable")
        return order[self.view.allowed[order]]

    def shortlist(self) -> np.ndarray:
        """The best rows, but few of any one individual, so that a much photographed one crowds out no others."""
        rows, seen = self.rows()[: 8 * SHORTLIST], Counter[int]()
        chosen = []
        for row in rows:
            seen[owner := int(self.view.individuals[row])] += 1
            if seen[owner] <= MOST_OF_ONE:
                chosen.append(row)
        return np.array(chosen[:SHORTLIST], np.int64)

    def best_rows(self) -> np.ndarray:
        """Each individual's best row, best first."""
        rows = self.rows()
        return rows[np.sort(np.unique(self.view.individuals[rows], return_index=True)[1])]

    def strength(self, row: int) -> float:
        """A row's lead over the typical row, as a share of the best row's."""
        fused = self.fused()
        typical, best = np.median(fused[self.view.allowed]), fused[self.view.allowed].max()
        return float(np.clip((fused[row] - typical + 1) / (best - typical + 1), 0, 1))

    def shares(self, row: int) -> dict[str, float]:
        """How much of a row's lead over the typical row each method gave. They sum to one."""
        leads = {
            name: max(float(part[row] - np.median(part[self.view.allowed])), 0)
            + 1e-6 * float(self.weights[name].sum())
            + 1e-12
            for name, part in self.parts().items()
        }
        return {name: lead / sum(leads.values()) for name, lead in leads.items()}


def pooled(searches: Sequence[Mapping[int, float]]) -> dict[int, float]:
    """Each individual's score for several photos of one animal.

    The best photo counts for half: the others may show a flank of which the catalog has no picture.
    """
    scores = {each: [search[each] for search in searches if each in search] for each in set().union(*searches)}
    return {each: (max(values) + sum(values) / len(values)) / 2 for each, values in scores.items()}
