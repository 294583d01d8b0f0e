"""From fused scores to probabilities, learned from a catalog's own held-out photos."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

FEWEST_TRIALS, FEWEST_INDIVIDUALS = 30, 5
SHRINKAGE = 4.0
MISNAMED = 0.01  # of a catalog's names, so that one animal under two names does not pass for a sure match gone wrong
SUREST = 0.995  # no hundred trials can support more


@dataclass(frozen=True, eq=False)
class Calibration:
    first: np.ndarray  # logistic weights on `_standing`: that the first candidate is right
    new: np.ndarray  # the chance that the animal is new, if the first candidate is wrong

    def probabilities(self, scores: np.ndarray) -> tuple[np.ndarray, float]:
        """Of each individual, and of the animal being none of them. Together they sum to one."""
        first = min(1 / (1 + np.exp(np.clip(-self.first @ _standing(scores), -30, 30))), SUREST)
        new, best = self.new[0], scores.argmax()
        odds = np.exp(scores - scores.max()) + 1e-12  # the fusion's weights make scores log odds
        odds[best] = 0
        probabilities = np.minimum((1 - first) * (1 - new) * odds / max(odds.sum(), 1e-12), first)
        probabilities[best] = first
        return probabilities, float(max(0, 1 - probabilities.sum()))


def calibrate(
    known: Sequence[tuple[np.ndarray, int]], new: Sequence[np.ndarray], new_share: float
) -> Calibration | None:
    """`known` pairs a search's scores with the true individual's place in them; `new` are searches that lack it.

    `new_share` is how often an animal is expected to be new. None if the catalog is too small.
    """
    if len(known) < FEWEST_TRIALS or len(known[0][0]) < FEWEST_INDIVIDUALS:
        return None
    standings = np.array([_standing(scores) for scores in (*new, *(scores for scores, _ in known))])
    is_new = np.arange(len(standings)) < len(new)
    right = np.array([False] * len(new) + [scores.argmax() == truth for scores, truth in known])
    weights = 2 * np.where(is_new, new_share, 1 - new_share)
    new_if_wrong = (weights[is_new].sum() + 0.5) / (weights[~right].sum() + 1)
    return Calibration(_logistic(standings, right, weights), np.array([new_if_wrong]))


def _logistic(standings: np.ndarray, outcomes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A better standing can only raise the chance."""
    from scipy.optimize import minimize
    from scipy.special import expit

    def loss(parameters: np.ndarray) -> float:
        likelihood = expit(np.where(outcomes, 1, -1) * (standings @ parameters))
        misfit = -weights @ np.log(MISNAMED + (1 - 2 * MISNAMED) * likelihood)
        return float(misfit + SHRINKAGE * (parameters[1:] ** 2).sum() + 0.01 * parameters[0] ** 2)

    return minimize(loss, np.zeros(3), bounds=[(None, None), (0, None), (0, None)]).x


def _standing(scores: np.ndarray) -> np.ndarray:
    """A constant, the best score, and its lead over the second."""
    best = np.sort(scores)[:-3:-1]
    return np.array([1, best[0], best[0] - best[-1]])
