"""Fits each method to named animals, then weighs the methods by how well they find held-out ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from reid_core.learning.pattern_choice import choose_pattern
from reid_core.learning.splits import FOLDS, Example, Split, individuals_of, split
from reid_core.learning.weights import Trial, admit, learn_weights
from reid_core.matching.calibration import calibrate
from reid_core.matching.matcher import Entries, Fit, Matcher, Weights, default_weights
from reid_core.methods import FUSION, METHODS, methods_in, trained_methods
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


def fit_matcher(
    examples: Sequence[Example], settings: Settings, progress: Progress = silent, calibrated: bool = True
) -> Fitted:
    """Calibrating doubles the searches, and changes no ranking."""
    held_out = split(examples)
    settings = replace(settings, chosen_pattern=choose_pattern(examples, held_out.folds, settings, progress))
    progress("Learning the catalog's coats", 0, 1)
    methods = [method(settings) for method in methods_in(settings).values()]
    states = dict(in_parallel(lambda method: (method.name, _state(method, examples)), methods))
    fit = Fit(states, default_weights(settings), "default weights: too few resightings to learn from", settings.pattern)
    empty = Matcher.empty(settings, fit)
    entries = list(in_parallel(lambda example: empty.encode(example.description), examples, "Indexing", progress))
    matcher = empty.enrolled(entries)
    fitted = Fitted(fit, entries, matcher)
    if (held_out.folds >= 0).sum() >= FEWEST_TRIALS and len(set(individuals_of(examples))) > 1:
        fit = _validated(fitted, examples, held_out, settings, progress, calibrated)
    return Fitted(fit, entries, replace(matcher, fit=fit))


def _validated(
    fitted: Fitted,
    examples: Sequence[Example],
    held_out: Split,
    settings: Settings,
    progress: Progress,
    calibrated: bool,
) -> Fit:
    """With weights and a calibration from held-out animals. Trained methods are tried only on photos new to them."""
    folds, seen = held_out.folds, settings.seen(trained_methods())
    by_fold = list(in_parallel(lambda fold: _without(fitted.matcher, examples, folds == fold), range(FOLDS)))
    individuals = np.unique(individuals_of(examples), return_inverse=True)[1]

    def trials(numbers: Sequence[int], weights: Weights) -> list[list[Trial]]:
        """Each animal is searched for as known and then, to calibrate, as if it were new."""

        def trial(number: int) -> list[Trial]:
            truth, query = individuals[number], examples[number].description
            matcher = by_fold[folds[number]].weighted(weights)
            known, new = (individuals != truth) | (folds != folds[number]), individuals != truth
            return [
                Trial.of(matcher.search(query, View(individuals, allowed, fitted.stored)), truth)
                for allowed in ((known, new) if calibrated else (known,))
            ]

        return list(in_parallel(trial, numbers[:MOST_TRIALS], "Weighing the methods", progress))

    order = np.random.default_rng(0).permutation(np.flatnonzero(folds >= 0)).tolist()
    first = trials(order, {})
    learned = learn_weights(
        [each[0] for each in first], {name: fitted.fit.weights[name] for name in fitted.matcher.consulted(FUSION)}
    )
    waiting = {name: each for name, each in fitted.fit.weights.items() if name not in learned}
    weights = before = fitted.fit.weights | learned
    unseen, second = [number for number in order if examples[number].photo not in seen], []
    if waiting and len(unseen) >= FEWEST_TRIALS:
        tried = trials(unseen, before | {name: np.array(METHODS[name].default_weights, np.float32) for name in waiting})
        admitted = admit([each[0] for each in tried], before)
        if any(admitted[name].any() for name in waiting):
            weights, second = admitted, tried
    if not calibrated:
        return replace(fitted.fit, weights=weights)
    scored = dict(zip(order, _scored(first, learned), strict=False))
    if second:  # the other trials still count in the calibration, moved onto the new scale
        after = _scored(second, weights)
        shift = np.mean([new[2].max() - old[2].max() for old, new in zip(_scored(second, before), after, strict=True)])
        scored = {at: (known + float(shift), truth, new + float(shift)) for at, (known, truth, new) in scored.items()}
        scored |= dict(zip(unseen, after, strict=False))
    calibration = calibrate(
        [each[:2] for each in scored.values()], [each[2] for each in scored.values()], held_out.new_share
    )
    validation = f"learned from {len(scored)} photos, holding out {held_out.scheme}"
    return replace(fitted.fit, weights=weights, validation=validation, calibration=calibration)


def _scored(trials: Sequence[list[Trial]], weights: Weights) -> list[tuple[np.ndarray, int, np.ndarray]]:
    """Each individual's score, which of them is true, and the scores without that one."""
    flat = np.concatenate(list(weights.values()))
    return [(known.scores(flat), known.truth, new.scores(flat)) for known, new in trials]


def _state(method: Method, examples: Sequence[Example]) -> object:
    return method.fit([example.description[method.name] for example in examples], individuals_of(examples))


def _without(matcher: Matcher, examples: Sequence[Example], held: NDArray[np.bool_]) -> Matcher:
    """The same gallery, but no method has learned from the held-out animals' names."""
    kept = [example for example, is_held in zip(examples, held, strict=True) if not is_held]
    methods = dict(matcher.methods)
    for name, method in matcher.methods.items():
        if method.learns_from_names:
            refitted = method.using(_state(method, kept))
            methods[name] = refitted.enrolled([refitted.encode(example.description[name]) for example in examples])
    return replace(matcher, methods=methods)
