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
    ranks = _ranks(outcomes)
    return [100 * float((ranks <= rank).mean()) for rank in range(1, length + 1)]


def mean_average_precision(outcomes: Sequence[Outcome]) -> float:
    return 100 * float(np.mean([each.average_precision for each in outcomes]))


def candidates_needed(outcomes: Sequence[Outcome], share: float = 0.95) -> int | None:
    """How many candidates to look through to find this share of the true matches; None if no number would do."""
    rank = np.quantile(_ranks(outcomes), share, method="inverted_cdf")
    return int(rank) if np.isfinite(rank) else None


def interval(values: Sequence[float] | np.ndarray, individuals: Sequence[object]) -> tuple[float, float]:
    """The 95% interval of the mean, in percent. It resamples whole individuals, whose photos are not independent."""
    groups = np.unique(np.array(individuals), return_inverse=True)[1]
    sums, counts = np.bincount(groups, values), np.bincount(groups)
    draws = np.random.default_rng(0).integers(len(counts), size=(1000, len(counts)))
    low, high = np.percentile(100 * sums[draws].sum(1) / counts[draws].sum(1), [2.5, 97.5])
    return round(float(low), 1), round(float(high), 1)


def _ranks(outcomes: Sequence[Outcome]) -> np.ndarray:
    return np.array([each.rank or np.inf for each in outcomes])
