"""The unnamed animals as encounters, kept in step with the record."""

import hashlib
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from annotations.review.bursts import Run, Yardstick, runs_of
from annotations.review.judgements import Verdict, judged_against, judged_since
from annotations.review.looks import Look, looks_of
from reid_core.catalog import queries
from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import Animal
from reid_core.progress import Progress

FEWEST_PICKS = 2
YARDSTICK_SAMPLE = 200
OUTINGS_FROM = 0.2  # the share of a catalog's encounter labels that cover several individuals


@dataclass(frozen=True)
class Encounter:
    animals: tuple[Animal, ...]  # the picks first, then the others from best to worst
    picks: tuple[Animal, ...]  # the best photo of each side; these are searched for
    looks: Mapping[int, Look] = field(compare=False, repr=False)  # by animal

    @classmethod
    def of(cls, animals: Sequence[Animal], looks: Mapping[str, Look]) -> "Encounter":
        """A person's grade and side outweigh the suggested ones."""
        own = {animal.id: looks[animal.key] for animal in animals}
        ranked = sorted(
            animals,
            key=lambda each: (-(each.quality or own[each.id].quality.grade), -own[each.id].quality.score, each.id),
        )
        best = {animal.side or own[animal.id].side: animal for animal in reversed(ranked)}.values()
        ranked.sort(key=lambda animal: animal not in best)
        return cls(tuple(ranked), tuple(ranked[: max(len(best), FEWEST_PICKS)]), own)

    @property
    def ids(self) -> list[int]:
        return sorted(animal.id for animal in self.animals)

    @property
    def set_aside(self) -> bool:
        """Someone looked and could not tell."""
        return bool(self.animals[0].unsure)

    @property
    def code(self) -> str:
        """Names exactly these animals with these masks, in text that a spreadsheet leaves alone."""
        ids, keys = zip(*sorted((animal.id, animal.key) for animal in self.animals), strict=True)
        return f"E{'+'.join(map(str, ids))}/{hashlib.sha256(''.join(keys).encode()).hexdigest()[:6]}"


class Encounters:
    """`survey` is slow and takes in new photos. Everything else follows decisions and undos at once."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._lock = catalog, threading.RLock()
        self._revision: int | None = None
        self._waiting: dict[int, Animal] = {}
        self._surveyed: dict[int, Animal] = {}  # named ones stay, for an undo
        self._looks: dict[str, Look] = {}
        self._model = ""
        self._runs: dict[int, Run] = {}
        self._of: dict[int, Encounter] = {}

    def all(self) -> list[Encounter]:
        with self._lock:
            self._catch_up()
            return [each for animal_id, each in self._of.items() if each.animals[0].id == animal_id]

    def holding(self, animal_id: int) -> Encounter | None:
        with self._lock:
            self._catch_up()
            return self._of.get(animal_id)

    def exactly(self, animal_ids: Iterable[int]) -> Encounter | None:
        """These animals as one encounter, if they all wait."""
        with self._lock:
            self._catch_up()
            if not (wanted := set(animal_ids)) <= self._of.keys():
                return None
            return Encounter.of([self._waiting[each] for each in wanted], self._looks)

    def survey(self, progress: Progress) -> None:
        catalog, model = self._catalog, self._catalog.settings.model
        with self._lock:
            self._catch_up()
            same = (_basis(each) == _basis(self._surveyed.get(each.id)) for each in self._waiting.values())
            if model == self._model and all(same):
                return
            surveyed, looks = self._surveyed | self._waiting, self._looks if model == self._model else {}
        stride = 1 + (catalog.record.value("SELECT max(id) FROM animals") or 0) // YARDSTICK_SAMPLE
        sample = queries.animals(catalog.record, "id % ? = 0", stride) if surveyed else []
        lacking = {each.key: each for each in (*surveyed.values(), *sample) if each.key not in looks}
        looks = looks | looks_of(catalog, list(lacking.values()), progress)
        yardstick = Yardstick.of([each for each in sample if each.key in looks], looks)
        runs = runs_of([each for each in surveyed.values() if each.key in looks], looks, yardstick, self._outings())
        with self._lock:
            self._surveyed, self._looks, self._model, self._of = surveyed, looks, model, {}
            self._runs = {animal_id: run for run in runs for animal_id in run.ids}
            self._regroup(runs)

    def _outings(self) -> bool:
        sql = """SELECT avg(several) FROM (SELECT count(DISTINCT individual_id) > 1 AS several FROM animals
            WHERE NOT deleted AND encounter IS NOT NULL AND individual_id IS NOT NULL GROUP BY encounter)"""
        return (self._catalog.record.value(sql) or 0) >= OUTINGS_FROM

    def _catch_up(self) -> None:
        record = self._catalog.record
        if (revision := record.revision) == self._revision:
            return
        if self._revision is None:
            changed, present = set(), queries.animals(record, "individual_id IS NULL")
        else:
            changed = queries.changed_since(record, self._revision) | judged_since(record, self._revision)
            present = queries.animals_among(record, changed)
        for animal_id in changed:
            self._waiting.pop(animal_id, None)
        self._waiting |= {each.id: each for each in present if not each.individual_id and not each.unidentifiable}
        self._regroup({self._runs[each] for each in changed if each in self._runs})
        self._revision = revision

    def _regroup(self, runs: Iterable[Run]) -> None:
        for run in runs:
            for animal_id in run.ids:
                self._of.pop(animal_id, None)
            waiting = {
                each: animal for each in run.ids if (animal := self._waiting.get(each)) and animal.key in self._looks
            }
            judged = judged_against(self._catalog.record, waiting) if len(waiting) > 1 else []
            apart = [(each.animal_id, each.other_id) for each in judged if each.verdict == Verdict.DIFFERENT]
            for group in run.groups(waiting, apart):
                self._of |= dict.fromkeys((animal.id for animal in group), Encounter.of(group, self._looks))


def _basis(animal: Animal | None) -> object:
    """All that a survey reads of an animal."""
    return animal and (animal.key, animal.encounter, animal.date, animal.place)
