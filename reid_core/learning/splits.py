"""What may be held out to test a matcher, so that no photo is scored against its own encounter or its near-twin."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from reid_core.methods import Description
from reid_core.methods.base import unit
from reid_core.methods.patches.method import Patches

FOLDS = 5
NEAR_DUPLICATE = 0.9  # correlation of 32 x 32 thumbnails


@dataclass(frozen=True, eq=False)
class Example:
    """A named animal."""

    description: Description
    individual: int
    encounter: str | None = None
    id: int | None = None  # in the record, if it is there
    photo: str = ""  # its digest


@dataclass(frozen=True, eq=False)
class Split:
    folds: NDArray[np.int64]  # of each example; -1 where its individual has nothing else to be matched with
    scheme: str
    new_share: (
        float  # how often the next encounter will be a new individual: the share that were the only one of theirs
    )


def individuals_of(examples: Sequence[Example]) -> NDArray[np.int64]:
    return np.array([example.individual for example in examples], np.int64)


def groups_of(examples: Sequence[Example]) -> NDArray[np.int64]:
    """Those that are held out together share a number. One individual's groups have consecutive numbers."""
    by_individual = defaultdict(list)
    for number, example in enumerate(examples):
        by_individual[example.individual].append(number)
    groups = np.full(len(examples), -1)
    for numbers in by_individual.values():
        groups[numbers] = groups.max() + 1 + _groups([examples[number] for number in numbers])
    return groups


def scheme_of(held: Sequence[Example]) -> str:
    labelled = {example.encounter is not None for example in held}
    schemes = {True: "whole encounters", False: "single photos without their near-duplicates"}
    return " and ".join(scheme for has, scheme in schemes.items() if has in labelled)


def split(examples: Sequence[Example]) -> Split:
    groups, individuals = groups_of(examples), individuals_of(examples)
    owners, counts = np.unique(individuals[np.unique(groups, return_index=True)[1]], return_counts=True)
    resighted = np.isin(individuals, owners[counts > 1])
    folds = np.full(len(examples), -1)
    # Dealt in turn, so that no fold takes all of an individual.
    folds[resighted] = np.unique(groups[resighted], return_inverse=True)[1] % FOLDS
    return Split(
        folds,
        scheme_of([example for example, held in zip(examples, resighted, strict=True) if held]),
        float(np.clip((counts == 1).sum() / max(1, counts.sum()), 0.1, 0.5)),
    )


def _groups(examples: Sequence[Example]) -> NDArray[np.int64]:
    """Numbers one individual's photos so that those of one encounter, and near-duplicates, share a number."""
    from scipy.sparse.csgraph import connected_components

    thumbnails = np.stack([_thumbnail(example) for example in examples])
    encounters = np.array([example.encounter or "" for example in examples])
    together = (encounters[:, None] == encounters) & (encounters != "")
    return connected_components(together | (thumbnails @ thumbnails.T > NEAR_DUPLICATE), directed=False)[1]


def _thumbnail(example: Example) -> np.ndarray:
    grey = cv2.imdecode(example.description[Patches.name].jpeg, cv2.IMREAD_REDUCED_GRAYSCALE_4)
    small = cv2.resize(grey, (32, 32), interpolation=cv2.INTER_AREA).ravel()
    return unit(small - small.mean())
