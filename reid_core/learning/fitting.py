"""Fits each method to named animals, then weighs the methods by how well they find held-out ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from reid_core.learning.pattern_choice import choose_pattern
from reid_core.learning.splits import FOLDS, Example, individuals_of, split
from reid_core.learning.weights import Trial, learn_weights
from reid_core.matching.calibration import calibrate
from reid_core.matching.matcher import Entries, Fit, Matcher, default_weights
from reid_core.methods import METHODS
from reid_core.methods.base import Method, View
from reid_core.parallel import in_parallel
from reid_core.profiles import Settings
from reid_core.progress import Progress, silent

FEWEST_TRIALS, MOST_TRIALS = 10, 96


@dataclass(frozen=True, eq=False)
class Fitted:
    fit: Fit
    entries: list[Entries]  # of each example
    matcher: Matcher  # with the examples as its rows

    def stored(self, method: str, rows: list[int]) -> dict[int, object]:
        return {row: self.entries[row][method] for row in rows}


def fit_matcher(examples: Sequence[Example], settings: Settings, progress: Progress = silent) -> Fitted:
    held_out = split(examples)
    settings = replace(settings, chosen_pattern=choose_pattern(examples, held_out.folds, settings, progress))
    progress("Learning the catalog's coats", 0, 1)
    states = dict(
        zip(
            METHODS, in_parallel(lambda method: _state(method(settings), examples), list(METHODS.values())), strict=True
        )
    )
    fit = Fit(states, default_weights(settings), "default weights: too few resightings to learn from", settings.pattern)
    empty = Matcher.empty(settings, fit)
    entries = list(in_parallel(lambda example: empty.encode(example.description), examples, "Indexing", progress))
    matcher = empty.enrolled(entries)
    if (held_out.folds >= 0).sum() >= FEWEST_TRIALS and len(set(individuals_of(examples))) > 1:
        known, new = zip(*_trials(Fitted(fit, entries, matcher), examples, held_out.folds, progress), strict=True)
        weights = learn_weights(known, fit.weights)
        flat = np.concatenate(list(weights.values()))
        calibration = calibrate(
            [(each.scores(flat), each.truth) for each in known], [each.scores(flat) for each in new], held_out.new_share
        )
        validation = f"learned from {len(known)} photos, holding out {held_out.scheme}"
        fit = replace(fit, weights=weights, validation=validation, calibration=calibration)
    return Fitted(fit, entries, replace(matcher, fit=fit))


def _state(method: Method, examples: Sequence[Example]) -> object:
    return method.fit([example.description[method.name] for example in examples], individuals_of(examples))


def _trials(
    fitted: Fitted, examples: Sequence[Example], folds: NDArray[np.int64], progress: Progress
) -> list[tuple[Trial, Trial]]:
    """Each held-out animal is searched for as known, and as if it were new."""
    individuals = np.unique(individuals_of(examples), return_inverse=True)[1]
    by_fold = list(in_parallel(lambda fold: _without(fitted.matcher, examples, folds == fold), range(FOLDS)))

    def trial(number: int) -> tuple[Trial, Trial]:
        truth, matcher, query = individuals[number], by_fold[folds[number]], examples[number].description
        known, new = (
            Trial.of(matcher.search(query, View(individuals, allowed, fitted.stored)), truth)
            for allowed in ((individuals != truth) | (folds != folds[number]), individuals != truth)
        )
        return known, new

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
