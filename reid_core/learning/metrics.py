"""How good a set of rankings is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Outcome:
    """One query's result. The default is a miss."""

    rank: int | None = None  # of the true individual among individuals, from 1
    average_precision: float = 0.0  # over gallery photos


def outcome(ranked: Sequence[int], truth: int) -> Outcome:
    """`ranked` is the individual of each gallery photo, best first."""
    if truth not in ranked:
        return Outcome()
    places = np.flatnonzero(np.equal(ranked, truth)) + 1
    precisions = np.arange(1, len(places) + 1) / places
    return Outcome(len(set(ranked[: places[0]])), float(precisions.mean()))


def cmc(outcomes: Sequence[Outcome], length: int) -> list[float]:
    """The percentage of queries whose individual is among the first 1, 2, ... candidates."""
    ranks = np.array([each.rank or np.inf for each in outcomes])
    return [100 * float((ranks <= rank).mean()) for rank in range(1, length + 1)]


def mean_average_precision(outcomes: Sequence[Outcome]) -> float:
    return 100 * float(np.mean([each.average_precision for each in outcomes]))
