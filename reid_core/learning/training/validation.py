"""Which animals a network may not learn from, and how well it then finds them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reid_core.learning import metrics
from reid_core.learning.metrics import Outcome
from reid_core.learning.splits import Example, groups_of, individuals_of, scheme_of
from reid_core.matching.matcher import Ranking
from reid_core.methods.base import Method, View
from reid_core.parallel import in_parallel
from reid_core.progress import Progress, silent
from reid_core.segmentation.chip import Chip

HELD_SHARE = 0.15
FEWEST_HELD, MOST_ASKED, MOST_IN_GALLERY = 8, 48, 72
CLEAR_LEAD = 0.02  # deviations
WARPS = "synthetic warps, as too few individuals have two encounters; real photos will score lower"


@dataclass(frozen=True, eq=False)
class HoldOut:
    """Examples by their numbers. With warps, nothing is held out and those asked are in the gallery too."""

    training: NDArray[np.int64]
    asked: NDArray[np.int64]
    gallery: NDArray[np.int64]
    scheme: str


@dataclass(frozen=True)
class Found(Outcome):
    lead: float = 0.0


def hold_out(examples: Sequence[Example], seen: frozenset[str]) -> HoldOut:
    """Never holds out a photo that a model in use has `seen`, so that old and new are compared fairly."""
    individuals, groups, random = individuals_of(examples), groups_of(examples), np.random.default_rng(0)
    held = np.zeros(len(examples), bool)
    for group in random.permutation(np.unique(groups)):
        members = np.flatnonzero(groups == group)
        rest = (individuals == individuals[members[0]]) & ~held & (groups != group)
        room = held.sum() < max(HELD_SHARE * len(examples), FEWEST_HELD)
        if room and rest.sum() >= len(members) and not any(examples[at].photo in seen for at in members.tolist()):
            held[members] = True
    if held.sum() < FEWEST_HELD:
        order = random.permutation(len(examples))
        return HoldOut(np.arange(len(examples)), order[: MOST_ASKED // 2], order[:MOST_IN_GALLERY], WARPS)
    training, asked = random.permutation(np.flatnonzero(~held)), random.permutation(np.flatnonzero(held))[:MOST_ASKED]
    # One photo of each individual that is asked for, then a second, and so on; then the others.
    turn = np.array([(individuals[training[:at]] == individuals[each]).sum() for at, each in enumerate(training)])
    gallery = training[np.lexsort((turn, ~np.isin(individuals[training], individuals[asked])))][:MOST_IN_GALLERY]
    return HoldOut(np.sort(training), asked, gallery, f"held out {scheme_of([examples[at] for at in asked.tolist()])}")


def outcomes_of(
    method: Method,
    gallery: Sequence[tuple[Chip, int]],
    queries: Sequence[tuple[Chip, int]],
    progress: Progress = silent,
) -> list[Found]:
    """By one method alone. Each chip comes with its individual."""
    individuals = np.array([individual for _, individual in gallery], np.int64)
    features = list(in_parallel(method.describe, [chip for chip, _ in gallery], "Validating", progress))
    fitted = method.using(method.fit(features, individuals))
    fitted, view = fitted.enrolled([fitted.encode(each) for each in features]), View(individuals, individuals >= 0)

    def outcome(query: tuple[Chip, int]) -> Found:
        scores = {method.name: fitted.retrieve(fitted.describe(query[0]), view)}
        ranking = Ranking({method.name: fitted}, {}, view, scores, None).alone(method.name)
        ranked = metrics.outcome(individuals[ranking.rows()].tolist(), query[1])
        return Found(ranked.rank, ranked.average_precision, lead_of(ranking.fused(), individuals == query[1]))

    return list(in_parallel(outcome, queries, "Validating", progress))


def lead_of(scores: np.ndarray, is_true: NDArray[np.bool_]) -> float:
    """Of the best true match over the best false one, in deviations of the scores, so that any two models compare."""
    true, false = (scores.max(where=among, initial=scores.min()) for among in (is_true, ~is_true))
    return float((true - false) / (scores.std() + 1e-9))


def stands_out_more(new: Sequence[Found], former: Sequence[Found]) -> bool:
    """Tells two models apart where both find every match, as they do with warps."""
    return bool(np.mean([one.lead - other.lead for one, other in zip(new, former, strict=True)]) > CLEAR_LEAD)
