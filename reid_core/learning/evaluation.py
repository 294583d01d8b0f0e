"""Measures a matcher on animals that it was not fitted to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reid_core.errors import ResightError
from reid_core.learning.fitting import fit_matcher
from reid_core.learning.metrics import Outcome, cmc, mean_average_precision, outcome
from reid_core.learning.splits import Example, individuals_of, split
from reid_core.learning.warps import warped
from reid_core.methods import describe
from reid_core.methods.base import View
from reid_core.parallel import in_parallel
from reid_core.profiles import Settings
from reid_core.progress import Progress
from reid_core.segmentation.chip import Chip


@dataclass(frozen=True)
class Evaluation:
    method: str
    validation: str  # what was held out, in words
    individuals: int
    outcomes: Sequence[Outcome]

    def summary(self) -> dict[str, object]:
        """Percentages, to one decimal."""
        curve = [round(value, 1) for value in cmc(self.outcomes, max(10, min(self.individuals, 50)))]
        return {
            "method": self.method,
            "validation": self.validation,
            "individuals": self.individuals,
            "queries": len(self.outcomes),
            **{f"top{rank}": curve[rank - 1] for rank in (1, 5, 10)},
            "mAP": round(mean_average_precision(self.outcomes), 1),
            "cmc": curve,
        }


def score_queries(
    gallery: Sequence[Example], queries: Sequence[Example], settings: Settings, method: str, progress: Progress
) -> list[Outcome]:
    """Fits on the gallery alone."""
    matcher = fit_matcher(gallery, settings, progress).matcher
    view = View(individuals_of(gallery), np.ones(len(gallery), bool))

    def score(query: Example) -> Outcome:
        return outcome(
            view.individuals[matcher.search(query.description, view, method).rows()].tolist(), query.individual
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
    if not held_out.scheme:

        def second_photo(number: int) -> Example:
            chip = warped(chip_of(number), number, settings.model)
            return replace(examples[number], description=describe(chip, settings))

        queries = list(in_parallel(second_photo, range(len(examples)), "Warping photos", progress))
        validation = "synthetic warps, as no individual has two encounters; real photos will score lower"
        return Evaluation(method, validation, individuals, score_queries(examples, queries, settings, method, progress))
    outcomes = []
    folds = np.unique(held_out.folds[held_out.folds >= 0])
    for number, fold in enumerate(folds, 1):
        gallery, queries = (
            [examples[at] for at in np.flatnonzero(side).tolist()]
            for side in (held_out.folds != fold, held_out.folds == fold)
        )
        outcomes += score_queries(
            gallery, queries, settings, method, _within(f"Fold {number} of {len(folds)}", progress)
        )
    return Evaluation(method, f"held out {held_out.scheme}, in {len(folds)} folds", individuals, outcomes)


def _within(heading: str, progress: Progress) -> Progress:
    return lambda stage, done, total: progress(f"{heading}: {stage.lower()}", done, total)
