"""The encounters that wait for a name, with their candidates worked out ahead.

Each pick is searched for twice: in the catalog alone, which gives calibrated scores, and among the other unnamed
animals too, so that whichever of those is named first is at once a candidate for the rest.
"""

import json
import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from annotations.review import searches
from annotations.review.encounters import Encounter, Encounters
from annotations.review.judgements import judged_against
from annotations.review.pool import Pool
from annotations.review.searches import Search, Standing
from annotations.review.suggestions import Suggestion, suggestions
from reid_core.catalog import queries
from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import Animal
from reid_core.parallel import WORKERS, in_parallel
from reid_core.progress import Progress, silent

CONFIDENT, LIKELY = 0.95, 0.5  # probabilities
SEARCHED_AT_ONCE = 4 * WORKERS


class Match(NamedTuple):
    encounter: Encounter
    suggestion: Suggestion


class ReviewQueue:
    """Shared by all reviewers in a process. Only `prepare` is slow."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.record, self.encounters = catalog, catalog.record, Encounters(catalog)
        self._standings = searches.standings(self.record)
        self._lock, self._preparing = threading.Lock(), threading.Lock()
        self._revision = min((each.revision for each in self._standings.values()), default=self.record.revision)
        self._unnamed_arrivals: dict[int, int] = {}
        self._last_arrival = self._last_named_arrival = 0
        self._pool: Pool | None = None
        self._prepared_for: object = None

    def waiting(self, set_aside: bool = False) -> list[Encounter]:
        """The surest first. The hard ones gain from it, as their individuals have more photos by then."""
        self.catch_up()
        return sorted((each for each in self.encounters.all() if each.set_aside == set_aside), key=self._order)

    def ready(self, encounter: Encounter) -> bool:
        """Whether its first candidates are known."""
        return any(
            self._usable(each, True) or ((alone := self._usable(each, False)) and alone.probability >= CONFIDENT)
            for each in encounter.animals
        )

    def can_be_dealt(self, encounter: Encounter) -> bool:
        """Candidates from before the last newcomer will do, while it is searched for again."""
        return any((each.key, True) in self._standings for each in encounter.animals) or self.ready(encounter)

    def complete(self, encounter: Encounter) -> bool:
        """Whether it has been compared with every animal that has a name."""
        self.catch_up()
        return all(self._usable(each, True) for each in encounter.picks)

    def candidates(
        self, encounter: Encounter, supposing: Mapping[int, tuple[int, str]] | None = None
    ) -> list[Suggestion]:
        return suggestions(self.record, encounter, self._kept(encounter), supposing or {})

    def unnamed_alike(self, encounter: Encounter) -> Encounter | None:
        """Another waiting encounter, if one is more like it than any named animal is."""
        found = [each.found[0].tolist() for each in self._kept(encounter) if each.among_unnamed and len(each.found)]
        return self.encounters.holding(max(found)[1]) if found else None

    def confident(self, least: float = CONFIDENT) -> Iterator[Match]:
        """Never one that a person has had doubts about."""
        for encounter in filter(self.ready, self.waiting()):
            promising = any(map(self._promising, encounter.picks)) and not any(each.flag for each in encounter.animals)
            if promising and not judged_against(self.record, encounter.ids):
                first = self.candidates(encounter)[:1]
                yield from (Match(encounter, each) for each in first if (each.probability or 0) >= least)

    def retries(self, progress: Progress = silent) -> list[Match]:
        """Old unknowns with a likely candidate whose photo was named after they were set aside."""
        found, unknowns = [], list(filter(self.ready, self.waiting(set_aside=True)))
        sql = "SELECT max(id) FROM changes WHERE table_name = 'animals' AND row_id = ? AND field = ?"
        for done, encounter in enumerate(unknowns):
            progress("Retrying old unknowns", done, len(unknowns))
            for first in self.candidates(encounter)[:1]:
                likely = first.rank == 1 if first.probability is None else first.probability >= LIKELY
                named = self.record.value(sql, first.photo, "individual_id") or 0
                if likely and named > (self.record.value(sql, encounter.animals[0].id, "unsure") or 0):
                    found.append(Match(encounter, first))
        return found

    def prepare(self, progress: Progress = silent) -> None:
        """Groups new photos, and makes the searches that are missing or out of date. Each is kept as it is made."""
        with self._preparing:
            state = self.record.revision, self.record.value("SELECT fit FROM settings")
            while state != self._prepared_for:
                self._prepared_for = state if self._prepared(progress) else None

    def _prepared(self, progress: Progress) -> bool:
        """False if an animal was named meanwhile that its searches would miss."""
        self.encounters.survey(progress)
        if not self.encounters.all():
            self._pool = None
            return True
        self.catch_up()
        arrival, pool, fresh = self._last_arrival, self._pool, Pool(self.catalog, progress)
        if not pool or pool.revision < arrival or (pool.fit, pool.settings) != (fresh.fit, fresh.settings):
            pool = self._pool = fresh
        # Confident matches need only the first search, and give the reviewer work while the second is made.
        # When they are made again, it is the second that a new individual waits for.
        again = any(among_unnamed for _, among_unnamed in self._standings)
        in_turn = [[True], [False]] if again and arrival == self._last_named_arrival else [[False], [True]]
        for kinds in in_turn if pool.fit else [[False, True]] if pool.has_catalog else [[True]]:
            due = partial(self._due, kinds, pool.fit, arrival)
            stage = "Searching the catalog" if False in kinds else "Matching new photos with each other"
            if True in kinds and due():
                pool.enrol(progress)
                pool.presume(self._presumed())
                searches.forget_outdated(self.record, self._last_named_arrival)
            done = 0
            while picks := due():
                progress(stage, done, done + len(picks))
                self.catch_up()
                if self._last_named_arrival > pool.revision:
                    return False
                for among_unnamed in kinds:
                    self._search(pool, picks[:SEARCHED_AT_ONCE], among_unnamed)
                done += len(picks[:SEARCHED_AT_ONCE])
        return True

    def _due(self, kinds: Sequence[bool], fit: str, arrival: int) -> list[tuple[Animal, Encounter]]:
        """First those that a reviewer has been dealt, then those that cannot be dealt yet."""

        def current(made: Standing | None) -> bool:
            return made is not None and made.fit == fit and made.revision >= arrival

        dealt = {animal_id for (animal_id,) in self.record.rows("SELECT animal_id FROM review_claims")}
        due = [
            (animal, encounter)
            for encounter in self.encounters.all()
            for animal in encounter.picks
            if not all(current(self._standings.get((animal.key, among_unnamed))) for among_unnamed in kinds)
        ]
        self.catch_up()
        return sorted(due, key=lambda each: (each[0].id not in dealt, self.ready(each[1]), self._order(each[1])))

    def _search(self, pool: Pool, picks: Sequence[tuple[Animal, Encounter]], among_unnamed: bool) -> None:
        described = self.catalog.store.descriptions([animal for animal, _ in picks], pool.settings)

        def search(pick: tuple[Animal, Encounter]) -> Search:
            return pool.search(*pick, described.get(pick[0].key), among_unnamed)

        made = list(in_parallel(search, picks))
        searches.keep(self.record, made)
        self._standings |= {(each.key, among_unnamed): each.standing for each in made}

    def _presumed(self) -> dict[int, int]:
        """By animal: a confident match's individual, or else a number below zero for its encounter."""
        presumed: dict[int, int] = {}
        for encounter in self.encounters.all():
            alone = [each for animal in encounter.picks if (each := self._standings.get((animal.key, False)))]
            sure = [each.best for each in alone if each.best and each.probability >= CONFIDENT]
            named = [each.individual_id for each in queries.animals_among(self.record, sure)] if sure else []
            presumed |= dict.fromkeys(encounter.ids, next(filter(None, named), -encounter.ids[0]))
        return presumed

    def _promising(self, animal: Animal) -> bool:
        """A quick sieve: it had a likely match, or the unnamed animal most like it has been decided since."""
        alone, among = (self._standings.get((animal.key, among_unnamed)) for among_unnamed in (False, True))
        if alone and alone.probability >= LIKELY:
            return True
        if not (alone and among and among.fit and among.best):
            return False
        return among.best != alone.best and self.encounters.holding(among.best) is None

    def _kept(self, encounter: Encounter) -> list[Search]:
        return searches.kept(self.record, [animal.key for animal in encounter.animals])

    def _order(self, encounter: Encounter) -> tuple[float, int]:
        keys = [animal.key for animal in encounter.picks]
        made = [each for key in keys if (each := self._standings.get((key, False)) or self._standings.get((key, True)))]
        return -max((each.score for each in made), default=0.0), encounter.animals[0].id

    def _usable(self, animal: Animal, among_unnamed: bool) -> Standing | None:
        made = self._standings.get((animal.key, among_unnamed))
        return made if made and made.revision >= self._last_named_arrival else None

    def catch_up(self) -> None:
        """Notes the animals that have come since the searches were made. Those matter once they have a name."""
        with self._lock:
            if (revision := self.record.revision) == self._revision:
                return
            arrivals = self._unnamed_arrivals | searches.arrivals(self.record, self._revision)
            sql = "SELECT id FROM animals WHERE individual_id IS NOT NULL AND id IN (SELECT value FROM json_each(?))"
            self._last_arrival = max([self._last_arrival, *arrivals.values()])
            named = [arrivals.pop(each) for (each,) in self.record.rows(sql, json.dumps(list(arrivals)))]
            self._last_named_arrival = max([self._last_named_arrival, *named])
            self._unnamed_arrivals, self._revision = arrivals, revision
