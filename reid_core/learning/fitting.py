"""Fits each method to named animals, then weighs the methods by how well they find held-out ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from reid_core.learning.splits import FOLDS, Example, individuals_of, split
from reid_core.matching.matcher import Entries, Fit, Matcher, Weights, default_weights
from reid_core.methods import METHODS
from reid_core.methods.base import Method, View
from reid_core.parallel import in_parallel
from reid_core.profiles import Settings
from reid_core.progress import Progress, silent

FEWEST_TRIALS, MOST_TRIALS = 10, 72


@dataclass(frozen=True, eq=False)
class Fitted:
    fit: Fit
    entries: list[Entries]  # of each example
    matcher: Matcher  # with the examples as its rows


@dataclass(frozen=True, eq=False)
class Trial:
    """One held-out animal's search."""

    signals: np.ndarray  # searched rows x all methods' signals
    individuals: NDArray[np.int64]
    truth: int


def fit_matcher(examples: Sequence[Example], settings: Settings, progress: Progress = silent) -> Fitted:
    progress("Learning the catalog's coats", 0, 1)
    states = {name: _state(method(settings), examples) for name, method in METHODS.items()}
    fit = Fit(states, default_weights(settings), "default weights: too few resightings to learn from")
    empty = Matcher.empty(settings, fit)
    entries = list(in_parallel(lambda example: empty.encode(example.description), examples, "Indexing", progress))
    matcher = empty.enrolled(entries)
    held_out = split(examples)
    if (held_out.folds >= 0).sum() >= FEWEST_TRIALS and len(set(individuals_of(examples))) > 1:
        trials = _trials(matcher, examples, held_out.folds, progress)
        validation = f"weights learned from {len(trials)} photos, holding out {held_out.scheme}"
        fit = Fit(states, learn_weights(trials, fit.weights), validation)
    return Fitted(fit, entries, replace(matcher, weights=fit.weights))


def learn_weights(trials: Sequence[Trial], prior: Weights) -> Weights:
    """The weights under which the true individuals are likeliest, held near `prior` while trials are few."""
    from scipy.optimize import minimize
    from scipy.special import logsumexp

    start = np.concatenate(list(prior.values())).astype(float)
    spread = np.concatenate([METHODS[name].weight_spreads for name in prior])

    def loss(weights: np.ndarray) -> float:
        total = float((((weights - start) / spread) ** 2).sum()) / 2
        for trial in trials:
            best = np.full(trial.individuals.max() + 1, -np.inf)
            np.maximum.at(best, trial.individuals, trial.signals @ weights)
            # The floor keeps one wrong label, or one hopeless photo, from flattening the weights.
            total -= np.log(np.exp(best[trial.truth] - logsumexp(best)) + 1e-3)
        return total

    learned = minimize(loss, start, bounds=[(0, None)] * len(start)).x.astype(np.float32)
    return dict(zip(prior, np.split(learned, np.cumsum([len(each) for each in prior.values()])[:-1]), strict=True))


def _state(method: Method, examples: Sequence[Example]) -> object:
    return method.fit([example.description[method.name] for example in examples], individuals_of(examples))


def _trials(matcher: Matcher, examples: Sequence[Example], folds: NDArray[np.int64], progress: Progress) -> list[Trial]:
    individuals = np.unique(individuals_of(examples), return_inverse=True)[1]
    by_fold = list(in_parallel(lambda fold: _without(matcher, examples, folds == fold), range(FOLDS)))

    def trial(number: int) -> Trial:
        view = View(individuals, folds != folds[number])
        scores = by_fold[folds[number]].search(examples[number].description, view).scores
        signals = np.hstack([scores[name].signals for name in matcher.weights])
        return Trial(signals[view.allowed], individuals[view.allowed], individuals[number])

    chosen = np.random.default_rng(0).permutation(np.flatnonzero(folds >= 0))[:MOST_TRIALS]
    return list(in_parallel(trial, chosen.tolist(), "Weighing the methods", progress))


def _without(matcher: Matcher, examples: Sequence[Example], held: NDArray[np.bool_]) -> Matcher:
    """The same gallery, but no method has learned from the held-out animals' names."""
    kept = [example for example, is_held in zip(examples, held, strict=True) if not is_held]
    methods = dict(matcher.methods)
    for name, method in matcher.methods.items():
        if method.learns_from_names:
            refitted = method.using(_state(method, kept))
            methods[name] = refitted.enrolled([refitted.encode(example.description[name]) for example in examples])
    return replace(matcher, methods=methods)
