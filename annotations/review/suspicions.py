"""Weighs a hunt's searches. Evidence is in rough log odds, which only order the list."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import chain
from statistics import fmean
from typing import NamedTuple

import numpy as np

from annotations.review.hunt_notes import Search
from annotations.review.lookalikes import Match, comparable
from reid_core.catalog.queries import Animal
from reid_core.profiles import Settings

# Before any photo is looked at. Each of the first two is shared out among the individuals that it might point to.
TWO_NAMES_ODDS, WRONG_NAME_ODDS, STRANGER_ODDS = math.log(0.1), math.log(0.02), math.log(0.004)
PART_OF_ENCOUNTER = -1.0  # a name is more often wrong for a whole encounter
USUAL_MATCH, PER_SPREAD = -3.4, 1.4  # for a score like the usual second stranger's, and for each spread above it
SUREST = 4.0  # no one photo settles it
MISS, MISS_PER_DOUBLING = -1.2, -0.5  # true matches fail often, but less so the more photos there are to match
LEAST_SPREAD = 0.25
LEAST_EVIDENCE = -4.5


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
        self._usual, high = np.percentile(chance, [50, 84]).tolist()
        self._spread = max(high - self._usual, LEAST_SPREAD)
        self._one_of_all = math.log(max(len(self._members), 2))

    def ranked(self) -> list[Suspicion]:
        """Suspicions about the same two individuals are rival explanations: a lesser holds only if the best fails."""
        likely = [each for each in (*self._two_names(), *self._wrong_names()) if each.evidence > LEAST_EVIDENCE]
        found, best = [], dict[frozenset[int], Suspicion]()
        for each in sorted(likely, key=lambda each: -each.evidence):
            pair = frozenset((each.individual_id, self._owners[each.other_ids[0]]))
            first = best.setdefault(pair, each) if each.has_rival else each
            discount = 0.0 if first is each else float(np.logaddexp(0, first.evidence))
            found.append(each._replace(evidence=each.evidence - discount))
        return sorted(found, key=lambda each: -each.evidence)

    def _evidence(self, match: Match | None, animal: Animal, photos: Sequence[Animal]) -> float | None:
        """That the animal is the one in these photos. None if they show another flank, and nothing matched."""
        count = sum(comparable(animal, each, self._settings) for each in photos)
        weight = USUAL_MATCH + PER_SPREAD * (match.score - self._usual) / self._spread if match else -math.inf
        if not count and weight <= 0:
            return None
        return max(min(weight, SUREST) + self._one_of_all, MISS + MISS_PER_DOUBLING * math.log2(max(count, 1)))

    def _leads(self, animal: Animal) -> Iterator[int]:
        """The individuals that it matches better than by chance, but for those beside it in its photo."""
        for other, match in self._strangers[animal.id].items():
            apart = other in self._members and other not in self._in_photo[animal.photo_id]
            if apart and match.score > self._usual:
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
            evidence = TWO_NAMES_ODDS - self._one_of_all + min(ways, default=0)
            yield Suspicion(Kind.TWO_NAMES, fewer, next(shown), next(shown), True, evidence)

    def _matches(self, owner: int, other: int) -> Iterator[tuple[Animal, Match]]:
        return ((each, match) for each in self._members[owner] if (match := self._strangers[each.id].get(other)))

    def _one_way(self, owner: int, other: int) -> float | None:
        """Searches from before the other's first photo came say nothing."""
        theirs = self._members[other]
        arrived = min(self._searches[each.id].first_revision for each in theirs)
        weights = [
            (animal, weight)
            for animal in self._members[owner]
            if self._searches[animal.id].revision >= arrived
            and (weight := self._evidence(self._strangers[animal.id].get(other), animal, theirs)) is not None
        ]
        encounters = defaultdict(list)
        for animal, weight in weights:
            encounters[animal.encounter or animal.photo_id].append((animal, weight))
        if not encounters:
            return None
        # The best encounter might be misnamed instead. The others tell which it is.
        best, *others = sorted(encounters.values(), key=_pooled, reverse=True)
        return _pooled(best) + _pooled(chain(*others))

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
        if len(encounter) == len(self._members[owner]):  # with no other encounter, a match elsewhere means two names
            return None
        gains = []
        for animal in encounter:
            theirs = rival and self._evidence(self._strangers[animal.id].get(rival), animal, self._members[rival])
            gains.append((animal, (theirs or 0) - (own[animal.id] or 0)))
        gains.sort(key=lambda each: -each[1])
        if not (part := [each for each in gains if each[1] > 0]):
            return None
        whole, partial = _pooled(gains), _pooled(part) + PART_OF_ENCOUNTER
        ids = [animal.id for animal, _ in (gains if whole >= partial else part)]
        others = [match.animal_id for each in ids if (match := self._strangers[each].get(rival or 0))][:1]
        if rival and not others:
            return None
        if (at_home := self._searches[ids[0]].likeness.own) and self._owners.get(at_home.animal_id) == owner:
            others.append(at_home.animal_id)
        evidence = max(whole, partial) + (WRONG_NAME_ODDS - self._one_of_all if rival else STRANGER_ODDS)
        return Suspicion(Kind.WRONG_NAME, owner, ids, others, rival is not None, evidence) if others else None


def _pooled(weights: Iterable[tuple[Animal, float]]) -> float:
    """Each flank is a witness. Its encounters count as their square root, as they are matched with the same photos."""
    flanks = defaultdict(list)
    for animal, weight in weights:
        flanks[animal.side].append((animal.encounter or animal.photo_id, weight))
    return sum(fmean(weight for _, weight in each) * math.sqrt(len(dict(each))) for each in flanks.values())
