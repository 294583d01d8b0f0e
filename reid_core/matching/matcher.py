"""Runs the methods over a gallery and fuses their signals into one ranking."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from reid_core.arrays import Floats
from reid_core.methods import FUSION, METHODS, Description, methods_named
from reid_core.methods.base import Method, Scores, View
from reid_core.profiles import PROFILES, Settings

SHORTLIST = 12  # gallery rows that get the closer look

Entries: TypeAlias = dict[str, Any]  # each method's entry for one animal, by the method's name
Weights: TypeAlias = dict[str, Floats]  # one for each signal of each method


@dataclass(frozen=True, eq=False)
class Fit:
    """All that is learned from a catalog."""

    states: dict[str, Any]
    weights: Weights
    validation: str  # how the weights were chosen, in words


def default_weights(settings: Settings) -> Weights:
    trust = PROFILES[settings.profile].pattern_trust
    return {
        name: np.array(method.default_weights, np.float32) * (trust if method.reads_pattern else 1 / trust**0.5)
        for name, method in METHODS.items()
    }


@dataclass(frozen=True, eq=False)
class Matcher:
    methods: Mapping[str, Method]
    weights: Weights

    @classmethod
    def empty(cls, settings: Settings, fit: Fit) -> "Matcher":
        return cls({name: METHODS[name](settings).using(state) for name, state in fit.states.items()}, fit.weights)

    def encode(self, description: Description) -> Entries:
        return {name: method.encode(description[name]) for name, method in self.methods.items()}

    def enrolled(self, animals: Sequence[Entries]) -> "Matcher":
        if not animals:
            return self
        grown = {name: method.enrolled([each[name] for each in animals]) for name, method in self.methods.items()}
        return replace(self, methods=grown)

    def search(self, query: Description, view: View, method: str = FUSION) -> "Ranking":
        chosen = {name: self.methods[name] for name in methods_named(method)}
        # Alone, a method keeps its default weights: the fusion may have set them to zero.
        weights = self.weights if len(chosen) > 1 else {method: np.array(chosen[method].default_weights, np.float32)}
        first = Ranking(
            chosen, weights, view, {name: each.retrieve(query[name], view) for name, each in chosen.items()}
        )
        shortlist = first.rows()[:SHORTLIST]
        return replace(
            first, scores={name: each.rescore(first.scores[name], shortlist, view) for name, each in chosen.items()}
        )


@dataclass(frozen=True, eq=False)
class Ranking:
    methods: Mapping[str, Method]
    weights: Weights
    view: View
    scores: Mapping[str, Scores]

    def parts(self) -> dict[str, Floats]:
        """What each method adds to each row's score."""
        return {name: scores.signals @ self.weights[name] for name, scores in self.scores.items()}

    def fused(self) -> Floats:
        return np.sum(list(self.parts().values()), axis=0)

    def rows(self) -> np.ndarray:
        """The allowed rows, best first."""
        order = (-self.fused()).argsort(kind="stable")
        return order[self.view.allowed[order]]

    def best_rows(self) -> np.ndarray:
        """Each individual's best row, best first."""
        rows = self.rows()
        return rows[np.sort(np.unique(self.view.individuals[rows], return_index=True)[1])]

    def shares(self, row: int) -> dict[str, float]:
        """How much of a row's lead over the typical row each method gave. They sum to one."""
        leads = {
            name: max(float(part[row] - np.median(part[self.view.allowed])), 0)
            + 1e-6 * float(self.weights[name].sum())
            + 1e-12
            for name, part in self.parts().items()
        }
        return {name: lead / sum(leads.values()) for name, lead in leads.items()}
