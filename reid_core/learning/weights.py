"""Weighs the methods' signals by how well they find held-out animals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reid_core.matching.matcher import Ranking, Weights
from reid_core.methods import METHODS, trained_methods

SCALE_SPREAD = 0.3
CLEAR_GAIN = 1.5  # in the log-likelihood of all trials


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
        signals = np.hstack([ranking.scores[name].signals[rows] for name in ranking.scores])
        return cls(signals, starts, int(np.searchsorted(individuals, individual)))

    def scores(self, weights: np.ndarray) -> np.ndarray:
        """Of each individual."""
        return np.maximum.reduceat(self.signals @ weights, self.starts)


def learn_weights(trials: Sequence[Trial], prior: Weights) -> Weights:
    """The weights under which the true individuals are likeliest, held near `prior` while trials are few."""
    owners = np.array([name for name, weights in prior.items() for _ in weights])
    start = np.concatenate(list(prior.values())).astype(float)
    best = _likeliest(trials, start, np.concatenate([METHODS[name].weight_spreads for name in prior]))[0]
    for name in prior:  # a method that is clearly better alone is used alone
        alone = np.where(owners == name, np.maximum(best, 0.01 * start), 0)
        gain = _hits(trials, alone) - _hits(trials, best)
        if gain.sum() > 1.5 * np.sqrt(np.abs(gain).sum()):
            best = alone
    return {name: best[owners == name].astype(np.float32) for name in prior}


def admit(trials: Sequence[Trial], settled: Weights) -> Weights:
    """Gives trained methods a weight, one by one, for as long as each clearly helps.

    These trials are few, as no network may have learned from them, so the weights that are settled only scale together.
    """
    owners = np.array([name for name, weights in settled.items() for _ in weights])
    weights = np.concatenate(list(settled.values())).astype(float)
    for name in (name for name in settled if name in trained_methods()):
        basis = np.c_[weights, np.eye(len(owners))[:, owners == name]]
        narrow = [replace(trial, signals=trial.signals @ basis) for trial in trials]
        start, spreads = np.eye(basis.shape[1])[0], np.array([SCALE_SPREAD, *METHODS[name].default_weights])
        best, loss = _likeliest(narrow, start, spreads + 1e-6)
        scaled_only = [replace(trial, signals=trial.signals[:, :1]) for trial in narrow]
        without = _likeliest(scaled_only, start[:1], spreads[:1])[1]
        if without - loss > CLEAR_GAIN and _hits(narrow, best).sum() >= _hits(narrow, start).sum():
            weights = basis @ best
    return {name: weights[owners == name].astype(np.float32) for name in settled}


def _likeliest(trials: Sequence[Trial], start: np.ndarray, spreads: np.ndarray) -> tuple[np.ndarray, float]:
    from scipy.optimize import minimize

    def loss(weights: np.ndarray) -> float:
        total = float((((weights - start) / spreads) ** 2).sum()) / 2
        for trial in trials:
            odds = np.exp((scores := trial.scores(weights)) - scores.max())
            # The floor keeps one wrong label, or one hopeless photo, from flattening the weights.
            total -= np.log(odds[trial.truth] / odds.sum() + 1e-3)
        return total

    found = minimize(loss, start, bounds=[(0, None)] * len(start))
    return found.x, float(found.fun)


def _hits(trials: Sequence[Trial], weights: np.ndarray) -> np.ndarray:
    return np.array([trial.scores(weights).argmax() == trial.truth for trial in trials], float)
