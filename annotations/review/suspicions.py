"""Weighs a hunt's searches. Evidence is in rough log odds, which only order the list."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from statistics import fmean
from typing import NamedTuple

import numpy as np

from annotations.review.hunt_notes import Search
from annotations.review.lookalikes import Match, comparable
from reid_core.catalog.queries import Animal
from reid_core.profiles import Settings

EVEN = 2.0  # spreads above the usual best stranger, where a score speaks neither for nor against
MISS, SUREST = -2.0, 5.0  # true matches fail often enough, and no one photo settles it
MISS_PER_PHOTO = 0.4  # of MISS more, with each doubling of the photos that might have matched
LEAST_SPREAD = 0.25
NO_RIVAL = -1.0  # for "it is an animal that the catalog lacks"
SHARED = 0.75  # n photos count as n to this power, as they have light and pose in common


class Kind(StrEnum):
    TWO_NAMES = "two-names"
    WRONG_NAME = "wrong-name"
    TWICE_IN_FRAME = "twice-in-frame"


class Suspicion(NamedTuple):
    kind: Kind
    individual_id: int  # whose the doubted animals were
    animal_ids: list[int]
    other_ids: list[int]  # to compare them with
    has_rival: bool = False  # the first of those is another individual's
    evidence: float = 0.0

    @property
    def id(self) -> str:
        return f"{self.kind}-{self.animal_ids[0]}-{self.other_ids[0]}"


class Suspicions:
    def __init__(self, named: Sequence[Animal], searches: Mapping[int, Search], settings: Settings) -> None:
        self._searches, self._settings = searches, settings
        self._owners = {each.id: each.individual_id or 0 for each in named}
        self._members: defaultdict[int, list[Animal]] = defaultdict(list)
        self._in_photo: defaultdict[int, set[int]] = defaultdict(set)
        # For each animal, the best match under each other name that there is now.
        self._strangers: dict[int, dict[int, Match]] = {}
        for animal in named:
            self._in_photo[animal.photo_id].add(owner := self._owners[animal.id])
            if animal.id in searches:
                self._members[owner].append(animal)
                self._strangers[animal.id] = {
                    other: each
                    for each in reversed(searches[animal.id].likeness.strangers)
                    if (other := self._owners.get(each.animal_id, owner)) != owner
                }
        # What chance gives. Second-best strangers show it even where many names are duplicates.
        chance = [each.score for search in searches.values() for each in search.likeness.strangers[1:2]] or [0.0]
        self._usual, high = np.percentile(chance, [50, 84])
        self._spread = max(high - self._usual, LEAST_SPREAD)

    def ranked(self) -> list[Suspicion]:
        found = [each for each in (*self._two_names(), *self._wrong_names()) if each.evidence > 0]
        return sorted(found, key=lambda each: -each.evidence)

    def _evidence(self, match: Match | None, animal: Animal, photos: Sequence[Animal]) -> float | None:
        """That the animal is the one in these photos. None if they show another flank, and nothing matched."""
        count = sum(comparable(animal, each, self._settings) for each in photos)
        weight = (match.score - self._usual) / self._spread - EVEN if match else -np.inf
        if not count and weight <= 0:
            return None
        return float(np.clip(weight, MISS * (1 + MISS_PER_PHOTO * np.log2(max(count, 1))), SUREST))

    def _leads(self, animal: Animal) -> Iterator[int]:
        """The individuals that it matches better than by chance, but for those beside it in its photo."""
        for other, match in self._strangers[animal.id].items():
            apart = other in self._members and other not in self._in_photo[animal.photo_id]
            if apart and match.score > self._usual + self._spread:
                yield other

    def _two_names(self) -> Iterator[Suspicion]:
        """One misnamed photo makes all of its true individual's point one way, so both ways must agree."""
        pairs = {
            (min(owner, other), max(owner, other))
            for owner, animals in self._members.items()
            for animal in animals
            for other in self._leads(animal)
        }
        for pair in sorted(pairs):
            fewer, more = sorted(pair, key=lambda each: (len(self._members[each]), -each))
            if any(more in self._in_photo[each.photo_id] for each in self._members[fewer]):
                continue
            ways = [way for way in (self._one_way(fewer, more), self._one_way(more, fewer)) if way is not None]
            links = [(match.score, one.id, match.animal_id) for one, match in self._matches(fewer, more)]
            links += [(match.score, match.animal_id, one.id) for one, match in self._matches(more, fewer)]
            _, own, others = zip(*sorted(links, reverse=True), strict=True)
            shown = (list(dict.fromkeys(ids))[:2] for ids in (own, others))
            yield Suspicion(Kind.TWO_NAMES, fewer, next(shown), next(shown), True, min(ways, default=0))

    def _matches(self, owner: int, other: int) -> Iterator[tuple[Animal, Match]]:
        return ((each, match) for each in self._members[owner] if (match := self._strangers[each.id].get(other)))

    def _one_way(self, owner: int, other: int) -> float | None:
        """Each flank is a witness. Searches from before the other's first photo came say nothing."""
        theirs, flanks = self._members[other], defaultdict(list)
        arrived = min(self._searches[each.id].first_revision for each in theirs)
        for animal in self._members[owner]:
            weight = self._evidence(self._strangers[animal.id].get(other), animal, theirs)
            if weight is not None and self._searches[animal.id].revision >= arrived:
                flanks[animal.side].append(weight)
        return sum(map(fmean, flanks.values())) if flanks else None

    def _wrong_names(self) -> Iterator[Suspicion]:
        """At most one for each encounter: about all of it, or about those of its photos that stand out."""
        for owner, animals in self._members.items():
            encounters = defaultdict(list)
            for animal in animals:
                encounters[animal.encounter or animal.photo_id].append(animal)
            for encounter in encounters.values():
                ids = {each.id for each in encounter}
                rest = [each for each in animals if each.id not in ids]
                own = {each.id: self._evidence(self._searches[each.id].likeness.own, each, rest) for each in encounter}
                rivals = [None, *sorted({other for each in encounter for other in self._leads(each)})]
                if found := [each for rival in rivals if (each := self._misfit(owner, encounter, own, rival))]:
                    yield max(found, key=lambda each: each.evidence)

    def _misfit(
        self, owner: int, encounter: Sequence[Animal], own: Mapping[int, float | None], rival: int | None
    ) -> Suspicion | None:
        gains = {}
        for animal in encounter:
            theirs = NO_RIVAL
            if rival:
                theirs = self._evidence(self._strangers[animal.id].get(rival), animal, self._members[rival]) or 0
            if (gain := theirs - (own[animal.id] or 0)) > 0:
                gains[animal.id] = gain
        # With nothing of its own to disagree with, a match elsewhere means two names.
        if all(own[each] is None for each in gains) and len(encounter) == len(self._members[owner]):
            return None
        if not (ids := sorted(gains, key=lambda each: -gains[each])):
            return None
        matches = [self._strangers[each].get(rival or 0) for each in ids]
        others = [each.animal_id for each in matches if each][:1]
        if rival and not others:
            return None
        others += [each.animal_id for each in [self._searches[ids[0]].likeness.own] if each]
        evidence = fmean(gains.values()) * min(len(gains), 2) ** SHARED
        return Suspicion(Kind.WRONG_NAME, owner, ids, others, rival is not None, evidence) if others else None
