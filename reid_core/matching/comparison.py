"""Two animals compared with no catalog."""

from dataclasses import dataclass

import numpy as np

from reid_core.learning.fitting import fit_matcher
from reid_core.learning.splits import Example
from reid_core.matching.evidence import Evidence
from reid_core.methods import describe
from reid_core.methods.base import View
from reid_core.methods.fin_curve.pairing import Pairing, paired
from reid_core.patterns.fin.edge import edge_of
from reid_core.profiles import FIN, Settings
from reid_core.segmentation.chip import Chip, make_chip

AGREES = 0.5  # heat


@dataclass(frozen=True, eq=False)
class Comparison:
    evidence: Evidence
    agreement: float  # the share of the first animal's body, or fin's edge, on which the two agree; not a probability
    outlines: Pairing | None = None  # of fins


def compare(first: Chip, second: Chip, settings: Settings) -> Comparison:
    """The second animal's mirror image stands in for other individuals: the same kind of coat, yet another.

    A fin's outline is the same from both sides, so a fin is mirrored upside down.
    """
    axis = 0 if settings.profile == FIN else 1
    rgb, mask = np.flip(second.rgb, axis).copy(), np.flip(second.mask, axis).copy()
    mirrored = make_chip(second.region, second.view, rgb, mask, settings.model)
    examples = [Example(describe(chip, settings), number) for number, chip in enumerate((second, mirrored))]
    matcher = fit_matcher(examples, settings).matcher
    ranking = matcher.search(describe(first, settings), View(np.arange(2), np.ones(2, bool)))
    evidence = Evidence(first, second, ranking, 0)
    if settings.profile == FIN:
        pairing = paired(edge_of(first, settings).shape, edge_of(second, settings).shape)
        return Comparison(evidence, float((pairing.first.support > AGREES).mean()), pairing)
    return Comparison(evidence, float((evidence.query_heat[first.mask] > AGREES).mean()))
