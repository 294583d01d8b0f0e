"""Which unnamed animals may be one animal at one meeting, by label, time and look."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import combinations
from pathlib import PurePosixPath

import numpy as np

from annotations.review.looks import Look
from reid_core.arrays import Floats
from reid_core.catalog.queries import Animal
from reid_core.catalog.sightings import moment
from reid_core.methods.base import unit

# Within so many seconds, two animals are one if they are more alike than this share of unrelated pairs.
MOMENT, MOMENT_SHARE = 5, 0.8
BURST, BURST_SHARE = 120, 0.98  # only from one photo to the next, or a busy hour would chain up by chance
LABEL_LASTS = 24 * 3600  # seconds; a label that comes again later is another meeting
LONGEST_MEETING, MOST_PHOTOS = 1800, 60  # seconds; a label that covers more is taken for an outing
NEIGHBOURS = 24  # animals before and after, that each is compared with
FEWEST_STRANGERS = 20  # pairs


@dataclass(frozen=True, eq=False)
class Yardstick:
    """How alike this catalog's unrelated animals look. Where too few are known, time alone decides."""

    mean: Floats | float = 0.0
    in_a_moment: float = -np.inf
    in_a_burst: float = np.inf

    @classmethod
    def of(cls, sample: Sequence[Animal], looks: Mapping[str, Look]) -> "Yardstick":
        times = [_seconds(animal) for animal in sample]
        pairs = [(a, b) for a, b in combinations(range(len(sample)), 2) if _gap(times[a], times[b]) > BURST]
        if len(pairs) < FEWEST_STRANGERS:
            return cls()
        vectors = np.array([looks[animal.key].vector for animal in sample], np.float32)
        centred = unit(vectors - (mean := vectors.mean(0)))
        likeness = (centred @ centred.T)[tuple(np.transpose(pairs))]
        return cls(mean, *np.quantile(likeness, (MOMENT_SHARE, BURST_SHARE)).tolist())


@dataclass(frozen=True, eq=False)
class Run:
    """Animals with one label, or in one unbroken stretch of time. No encounter reaches beyond its run."""

    ids: list[int]
    links: list[tuple[int, int]]  # pairs that are taken for one animal, the most alike first

    def groups(self, waiting: Mapping[int, Animal], apart: Collection[tuple[int, int]]) -> list[list[Animal]]:
        """Of those that wait. None holds two animals of one photo, or two that a person told apart."""
        group = {each: [waiting[each]] for each in self.ids if each in waiting}
        others = defaultdict(set)
        for first, second in apart:
            others[first].add(second)
        for first, second in self.links:
            if first in group and second in group and group[first] is not group[second]:
                joined = group[first] + group[second]
                ids = {animal.id for animal in joined}
                if (
                    waiting[first].unsure == waiting[second].unsure
                    and len({animal.photo_id for animal in joined}) == len(joined)
                    and all(ids.isdisjoint(others[each]) for each in ids.intersection(others))
                ):
                    group |= dict.fromkeys(ids, joined)
        return list({id(each): each for each in group.values()}.values())


def runs_of(animals: Sequence[Animal], looks: Mapping[str, Look], yardstick: Yardstick, outings: bool) -> list[Run]:
    """With `outings`, a label is known to cover several individuals, so look must still tell them apart."""
    runs = []
    for members in _stretches(animals):
        vectors = unit(np.array([looks[each.key].vector for each in members], np.float32) - yardstick.mean)
        times, labelled = [_seconds(each) for each in members], bool(members[0].encounter)
        one_animal = labelled and not outings and _may_be_one_meeting(members)
        links = []
        for at, animal in enumerate(members):
            later = (each.photo_id for each in members[at + 1 : at + 1 + NEIGHBOURS])
            next_photo = next((each for each in later if each != animal.photo_id), None)
            for other, likeness in enumerate(vectors[at + 1 : at + 1 + NEIGHBOURS] @ vectors[at], at + 1):
                gap = _gap(times[at], times[other])
                lingers = gap <= BURST and members[other].photo_id == next_photo
                if (
                    one_animal
                    or (gap <= MOMENT and likeness >= yardstick.in_a_moment)
                    or ((labelled or lingers) and likeness >= yardstick.in_a_burst)
                ):
                    links.append((float(likeness), animal.id, members[other].id))
        runs.append(Run([each.id for each in members], [link[1:] for link in sorted(links, reverse=True)]))
    return runs


def _may_be_one_meeting(members: Sequence[Animal]) -> bool:
    times = [time for time in map(_seconds, members) if time is not None] or [0]
    one_in_each_photo = len({each.photo_id for each in members}) == len(members)
    return one_in_each_photo and len(members) <= MOST_PHOTOS and max(times) - min(times) <= LONGEST_MEETING


def _stretches(animals: Sequence[Animal]) -> Iterator[list[Animal]]:
    """Where a photo has no place, its folder stands for its camera."""
    together: dict[tuple[str | None, str], list[Animal]] = defaultdict(list)
    for animal in sorted(animals, key=lambda each: (each.date or "", each.id)):
        folder = "" if animal.encounter else str(PurePosixPath(animal.file).parent)
        together[animal.encounter, animal.place or folder].append(animal)
    for (label, _), (first, *others) in together.items():
        stretch = [first]
        for animal in others:
            if label:
                dates = [moment(each.date) for each in (stretch[-1], animal) if each.date]
                goes_on = len(dates) < 2 or (dates[1] - dates[0]).total_seconds() <= LABEL_LASTS
            else:
                goes_on = _gap(_seconds(stretch[-1]), _seconds(animal)) <= BURST
            if not goes_on:
                yield stretch
                stretch = []
            stretch.append(animal)
        yield stretch


def _seconds(animal: Animal) -> float | None:
    """None without a time of day. A spreadsheet writes a bare date as midnight."""
    if not animal.date or not animal.date[11:19].strip("0:"):
        return None
    return (moment(animal.date) - datetime.min).total_seconds()


def _gap(first: float | None, second: float | None) -> float:
    return np.inf if first is None or second is None else abs(first - second)
