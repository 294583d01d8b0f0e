"""The first ranking: each patch of the query votes for the photos that hold its nearest neighbours."""

import numpy as np

from reid_core.arrays import Floats

CHANCE = 1.0  # about how near a patch comes to some patch of any coat


def distances_of(likeness: Floats) -> Floats:
    """From cosines."""
    return np.sqrt(np.maximum(2 - 2 * likeness, 0))


def bars(nearest: Floats, neighbours: int) -> Floats:
    """Each patch's distance to the first photo that gets no vote. `nearest` is photos x patches."""
    if len(nearest) < 2:
        return np.full(nearest.shape[1], CHANCE, np.float32)
    voted_for = min(neighbours, len(nearest) // 2)
    return np.partition(nearest, voted_for, axis=0)[voted_for]


def votes(nearest: Floats, bar: Floats) -> Floats:
    """Photos x patches. A vote weighs as much as it is nearer than the bar, so a patch that all coats have is mute."""
    return np.maximum(bar - nearest, 0)
