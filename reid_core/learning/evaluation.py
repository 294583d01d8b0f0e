"""Measures a matcher on animals that it was not fitted to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reid_core.errors import ResightError
from reid_core.learning import metrics
from reid_core.learning.fitting import fit_matcher
from reid_core.learning.metrics import Outcome
from reid_core.learning.splits import Example, individuals_of, split
from reid_core.learning.warps import warped
from reid_core.methods import FUSION, METHODS, describe
from reid_core.methods.base import View
from reid_core.parallel import in_parallel
from reid_core.profiles import Settings
from reid_core.progress import Progress
from reid_core.segmentation.chip import Chip


@dataclass(frozen=True)
class Result:
    """One query. Photos are named by their examples' ids."""

    query: int | None
    individual: int
    outcomes: dict[str, Outcome]  # by method
    first: int | None = None  # the photo that came first
    true: int | None = None  # the true individual's best photo
    shortfall: float = 0.0  # how far the true individual's score fell short of the first


@dataclass(frozen=True)
class Evaluation:
    method: str
    validation: str  # what was held out, in words
    individuals: int
    results: Sequence[Result]

    def summary(self) -> dict[str, object]:
        """Percentages, to one decimal. Under `methods` stands each one alone, where the fusion was asked for."""
        heading = {
            "method": self.method,
            "validation": self.validation,
            "individuals": self.individuals,
            "queries": len(self.results),
        }
        alone = {name: self.figures(name) for name in self.methods() if self.method == FUSION}
        return {**heading, **self.figures(self.method), "methods": alone}

    def methods(self) -> list[str]:
        return [name for name in METHODS if any(name in result.outcomes for result in self.results)]

    def figures(self, method: str) -> dict[str, object]:
        """A trained method is not scored on photos that it learned from. A query without any outcome is a miss."""
        results = [result for result in self.results if method in result.outcomes or not result.outcomes]
        outcomes = [result.outcomes.get(method, Outcome()) for result in results]
        curve = [round(value, 1) for value in metrics.cmc(outcomes, max(10, min(self.individuals, 50)))]
        values = {f"top{top}": [float((each.rank or np.inf) <= top) for each in outcomes] for top in (1, 5, 10)}
        values["mAP"] = [each.average_precision for each in outcomes]
        individuals = [result.individual for result in results]
        return {
            "queries": len(results),
            **{f"top{top}": curve[top - 1] for top in (1, 5, 10)},
            "mAP": round(metrics.mean_average_precision(outcomes), 1),
            "intervals": {name: metrics.interval(each, individuals) for name, each in values.items()},
            "candidates_for_95": metrics.candidates_needed(outcomes),
            "cmc": curve,
        }

    def worst_misses(self, count: int) -> list[Result]:
        """The most confidently wrong first. They are often wrong names in the catalog."""
        return sorted((each for each in self.results if each.shortfall > 0), key=lambda each: -each.shortfall)[:count]


def score_queries(
    gallery: Sequence[Example], queries: Sequence[Example], settings: Settings, method: str, progress: Progress
) -> list[Result]:
    """Fits on the gallery alone."""
    fitted = fit_matcher(gallery, settings, progress, calibrated=False)
    view = View(individuals_of(gallery), np.ones(len(gallery), bool), fitted.stored)

    def score(query: Example) -> Result:
        spoiled = [
            each.name for each in settings.trained if each.name in fitted.fit.weights and query.photo in each.seen()
        ]
        matcher = fitted.matcher.weighted({name: 0 * fitted.fit.weights[name] for name in spoiled})
        ranking = matcher.search(query.description, view, method)
        rankings = {
            name: ranking.alone(name) if name in ranking.scores else matcher.search(query.description, view, name)
            for name in matcher.methods
            if method == FUSION and name not in spoiled
        } | {method: ranking}
        outcomes = {
            name: metrics.outcome(view.individuals[each.rows()].tolist(), query.individual)
            for name, each in rankings.items()
        }
        rows, scores = ranking.rows().tolist(), ranking.fused()
        true = next((row for row in rows if view.individuals[row] == query.individual), None)
        if true is None:
            return Result(query.id, query.individual, outcomes)
        return Result(
            query.id,
            query.individual,
            outcomes,
            gallery[rows[0]].id,
            gallery[true].id,
            float(scores[rows[0]] - scores[true]),
        )

    return list(in_parallel(score, queries, "Scoring", progress))


def cross_validate(
    examples: Sequence[Example], chip_of: Callable[[int], Chip], settings: Settings, method: str, progress: Progress
) -> Evaluation:
    """Refits inside each fold. `chip_of` gives an example's chip by its number, should warps be needed."""
    individuals = len(set(individuals_of(examples)))
    if individuals < 2:
        raise ResightError("An evaluation needs photos of at least two named individuals.")
    held_out = split(examples)
    seen = model.seen() if (model := settings.model_called(method)) else frozenset()
    fair = (held_out.folds >= 0) & [example.photo not in seen for example in examples]
    if not fair.any():

        def second_photo(number: int) -> Example:
            chip = warped(chip_of(number), number, settings.model)
            return replace(examples[number], description=describe(chip, settings), photo="")

        queries = list(in_parallel(second_photo, range(len(examples)), "Warping photos", progress))
        reason = "the model learned from every resighting" if held_out.scheme else "no individual has two encounters"
        validation = f"synthetic warps, as {reason}; real photos will score lower"
        return Evaluation(method, validation, individuals, score_queries(examples, queries, settings, method, progress))
    results = []
    folds = np.unique(held_out.folds[fair])
    for number, fold in enumerate(folds, 1):
        gallery, queries = (
            [examples[at] for at in np.flatnonzero(side).tolist()]
            for side in (held_out.folds != fold, (held_out.folds == fold) & fair)
        )
        results += score_queries(
            gallery, queries, settings, method, _within(f"Fold {number} of {len(folds)}", progress)
        )
    return Evaluation(method, f"held out {held_out.scheme}, in {len(folds)} folds", individuals, results)


def _within(heading: str, progress: Progress) -> Progress:
    return lambda stage, done, total: progress(f"{heading}: {stage.lower()}", done, total)
