"""Weighs the methods' signals by how well they find held-out animals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reid_core.matching.matcher import Ranking, Weights
from reid_core.methods import METHODS


@dataclass(frozen=True, eq=False)
class Trial:
    """One held-out animal's search."""

    signals: np.ndarray  # searched rows, grouped by individual x all methods' signals
    starts: np.ndarray  # of each individual's rows
    truth: int  # which of those individuals it is, if that one was searched

    @classmethod
    def of(cls, ranking: Ranking, individual: int) -> "Trial":
        rows = np.flatnonzero(ranking.view.allowed)
        rows = rows[ranking.view.individuals[rows].argsort(kind="stable")]
        individuals, starts = np.unique(ranking.view.individuals[rows], return_index=True)
        signals = np.hstack([ranking.scores[name].signals[rows] for name in ranking.weights])
        return cls(signals, starts, int(np.searchsorted(individuals, individual)))

    def scores(self, weights: np.ndarray) -> np.ndarray:
        """Of each individual."""
        return np.maximum.reduceat(self.signals @ weights, self.starts)


def learn_weights(trials: Sequence[Trial], prior: Weights) -> Weights:
    """The weights under which the true individuals are likeliest, held near `prior` while trials are few."""
    from scipy.optimize import minimize

    owners = np.array([name for name, weights in prior.items() for _ in weights])
    start = np.concatenate(list(prior.values())).astype(float)
    spread = np.concatenate([METHODS[name].weight_spreads for name in prior])

    def loss(weights: np.ndarray) -> float:
        total = float((((weights - start) / spread) ** 2).sum()) / 2
        for trial in trials:
            odds = np.exp((scores := trial.scores(weights)) - scores.max())
            # The floor keeps one wrong label, or one hopeless photo, from flattening the weights.
            total -= np.log(odds[trial.truth] / odds.sum() + 1e-3)
        return total

    def hits(weights: np.ndarray) -> np.ndarray:
        return np.array([trial.scores(weights).argmax() == trial.truth for trial in trials], float)

    best = minimize(loss, start, bounds=[(0, None)] * len(start)).x
    for name in prior:  # a method that is clearly better alone is used alone
        alone = np.where(owners == name, np.maximum(best, 0.01 * start), 0)
        gain = hits(alone) - hits(best)
        if gain.sum() > 1.5 * np.sqrt(np.abs(gain).sum()):
            best = alone
    return {name: best[owners == name].astype(np.float32) for name in prior}
