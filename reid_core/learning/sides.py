"""Suggests which flank a photo shows, learned from the sides that a catalog has recorded."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reid_core.arrays import Floats

FLANKS = {"left": 1.0, "right": -1.0}
FEWEST_EXAMPLES = 4
LEAST_ACCURACY = 0.8  # on left-out examples; below it, as for animals seen from above, nothing is suggested
DOUBT = 0.15  # how near zero a verdict is no verdict


@dataclass(frozen=True, eq=False)
class SideModel:
    direction: np.ndarray

    def suggest(self, lean: Floats) -> str | None:
        verdict = float(lean @ self.direction)
        return None if abs(verdict) < DOUBT else "left" if verdict > 0 else "right"


def learn_sides(leans: Sequence[Floats], sides: Sequence[str]) -> SideModel | None:
    """Ridge regression through zero: a lean changes sign with the flank, so left flanks alone teach both."""
    if len(leans) < FEWEST_EXAMPLES:
        return None
    examples, targets = np.array(leans, float), np.array([FLANKS[side] for side in sides])
    inverse = np.linalg.inv(examples @ examples.T + np.eye(len(examples)))
    weights = inverse @ targets
    left_out = targets - weights / np.diag(inverse)
    return SideModel(examples.T @ weights) if (left_out * targets > 0).mean() >= LEAST_ACCURACY else None
