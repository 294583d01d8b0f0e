"""Picks the pattern that best tells a catalog's individuals apart, on a small sample of its resightings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from reid_core.learning.splits import Example, individuals_of
from reid_core.methods.base import View
from reid_core.methods.patches.method import Patches
from reid_core.parallel import in_parallel
from reid_core.profiles import Settings
from reid_core.progress import Progress

RIVALS = ("spots", "patches")  # dark marks and outlines; the default covers pale marks and stripes
FEWEST_TRIALS, MOST_TRIALS, MOST_ANIMALS = 12, 24, 48
CLEARLY = 1.5  # standard errors by which a rival must win


def choose_pattern(
    examples: Sequence[Example], folds: NDArray[np.int64], settings: Settings, progress: Progress
) -> str:
    """Any profile but `general` names its own."""
    individuals = individuals_of(examples)
    # A few photos each of many individuals, so that the sample holds their matches.
    chosen = [
        at for each in dict.fromkeys(individuals[folds >= 0]) for at in np.flatnonzero(individuals == each)[:8].tolist()
    ]
    sample = np.array(chosen[:MOST_ANIMALS], int)
    individuals, folds = individuals[sample], folds[sample]
    allowed = (individuals[:, None] != individuals) | (folds[:, None] != folds)
    same = individuals[:, None] == individuals
    asked = np.random.default_rng(0).permutation(np.flatnonzero((allowed & same).any(1) & ~same.all(1)))[:MOST_TRIALS]
    if settings.profile != "general" or len(asked) < FEWEST_TRIALS:
        return settings.pattern
    bodies = [examples[at].description[Patches.name] for at in sample.tolist()]

    def leads(pattern: str) -> np.ndarray:
        """Of the true individual over the best other, in each trial."""
        method = Patches(replace(settings, chosen_pattern=pattern)).upright_gallery(bodies)
        votes = np.stack([method.retrieve(bodies[at], View(individuals, allowed[at])).signals[:, 0] for at in asked])
        return np.tanh((votes * same[asked]).max(1) - (votes * ~same[asked]).max(1))

    default, *others = in_parallel(leads, (settings.pattern, *RIVALS), "Choosing the pattern", progress)
    gains = np.array(others) - default
    surplus = gains.mean(1) - CLEARLY * gains.std(1, ddof=1) / np.sqrt(len(asked))
    return RIVALS[int(surplus.argmax())] if surplus.max() > 0 else settings.pattern
