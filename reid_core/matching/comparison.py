"""Two animals compared with no catalog."""

from dataclasses import dataclass

import numpy as np

from reid_core.learning.fitting import fit_matcher
from reid_core.learning.splits import Example
from reid_core.matching.evidence import Evidence
from reid_core.methods import describe
from reid_core.methods.base import View
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Chip, make_chip

AGREES = 0.5  # heat


@dataclass(frozen=True, eq=False)
class Comparison:
    evidence: Evidence
    agreement: float  # the share of the first animal's body on which the two agree; not a probability


def compare(first: Chip, second: Chip, settings: Settings) -> Comparison:
    """The second animal's mirror image stands in for other individuals: the same kind of coat, yet another."""
    mirrored = make_chip(
        second.region, second.view, second.rgb[:, ::-1].copy(), second.mask[:, ::-1].copy(), settings.model
    )
    examples = [Example(describe(chip, settings), number) for number, chip in enumerate((second, mirrored))]
    matcher = fit_matcher(examples, settings).matcher
    ranking = matcher.search(describe(first, settings), View(np.arange(2), np.ones(2, bool)))
    evidence = Evidence(first, second, ranking, 0)
    return Comparison(evidence, float((evidence.query_heat[first.mask] > AGREES).mean()))
