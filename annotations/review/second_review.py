"""Blind second review: another person names a decided encounter without seeing its name."""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from annotations.review.lookalikes import Lookalikes, comparable
from reid_core.catalog import edits, queries
from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import ENCOUNTER, LIVE, Animal
from reid_core.catalog.record import Record
from reid_core.errors import Conflict, ResightError
from reid_core.names import name_key
from reid_core.progress import Progress, silent

CANDIDATES = 5
AGREES, DIFFERS, UNSURE = "agrees", "differs", "unsure"

# The changes by which a person named an animal. One that was recorded with its name has only its addition.
_NAMINGS = """changes JOIN actions ON actions.id = action_id WHERE table_name = 'animals' AND (
    field = 'individual_id' AND new IS NOT NULL OR field = 'deleted' AND undoes IS NULL AND NOT EXISTS (
        SELECT 1 FROM changes named
        WHERE named.table_name = 'animals' AND named.row_id = changes.row_id AND named.field = 'individual_id'))"""

_IN_A_MERGE = """EXISTS (SELECT 1 FROM changes former WHERE former.action_id = actions.id
    AND former.table_name = 'individuals' AND former.row_id = changes.old AND former.field = 'now')"""


@dataclass(frozen=True)
class Question:
    """Show only its pictures: a file's name or date may give the answer away."""

    animal: Animal
    candidates: list[Animal]  # a photo each of several individuals, in an order that tells nothing


class Agreement(NamedTuple):
    agreed: int
    differed: int
    unsure: int

    @property
    def rate(self) -> float | None:
        """Of the answers other than "can't tell"."""
        return self.agreed / (self.agreed + self.differed) if self.agreed + self.differed else None


def next_question(catalog: Catalog, reviewer: str, progress: Progress = silent) -> Question | None:
    return next(questions(catalog, reviewer, progress), None)


def questions(catalog: Catalog, reviewer: str, progress: Progress = silent) -> Iterator[Question]:
    """Encounters come in a fixed, scrambled order, so that those reviewed so far are a fair sample."""
    if (gallery := catalog.gallery(progress)) is None:
        return
    record, lookalikes = catalog.record, Lookalikes(gallery)
    barred = _named_by(record, reviewer) | _reviewed(record)
    sql = f"""SELECT json_group_array(id) FROM {LIVE} WHERE +individual_id IS NOT NULL AND flag IS NULL
        GROUP BY individual_id, {ENCOUNTER} ORDER BY (min(id) * 2654435761 + ?) % 4294967296"""
    for (listed,) in record.rows(sql, zlib.crc32(name_key(reviewer).encode())):  # each starts elsewhere in it
        if not barred.isdisjoint(ids := json.loads(listed)) or not (encounter := queries.animals_among(record, ids)):
            continue
        earlier = [each for each in catalog.animals(encounter[0].individual) if each.id not in ids]
        testable = [each for each in encounter if any(comparable(each, other, gallery.settings) for other in earlier)]
        animal = max(testable or encounter, key=lambda each: (each.quality or 2, each.box.area))
        if not (description := catalog.store.descriptions([animal], gallery.settings).get(animal.key)):
            continue
        strangers, own = lookalikes.of(animal, description)
        matches = [*([own] if own and testable else []), *strangers][:CANDIDATES]
        if candidates := queries.animals_among(record, [each.animal_id for each in matches]):
            Random(animal.key).shuffle(candidates)
            yield Question(animal, candidates)


def answer(record: Record, question: Question, reviewer: str, match: Animal | None, sure: bool = True) -> None:
    """`match` is one of the candidates, or None for none of them. No name changes."""
    animal = question.animal
    with record.action("Gave a second opinion", reviewer) as action:
        edits.require_unchanged(action, animal)
        ids = [each.id for each in encounter_of(record, animal)]
        # The last is the decider: whoever last named it, rather than merged it or undid something.
        sql = f"""SELECT author FROM {_NAMINGS} AND row_id IN (SELECT value FROM json_each(?))
            ORDER BY undoes IS NULL AND NOT {_IN_A_MERGE}, changes.id"""
        deciders = [author for (author,) in record.rows(sql, json.dumps(ids))]
        if name_key(reviewer) in map(name_key, deciders):
            raise ResightError(f"{reviewer} named this animal. A second opinion must be another person’s.")
        if _reviewed(record).intersection(ids):
            raise Conflict("This encounter has had its second opinion meanwhile.")
        chosen = [match] if match else question.candidates
        own = any(
            each.individual_id == animal.individual_id for each in queries.animals_among(record, [c.id for c in chosen])
        )
        verdict = UNSURE if not sure else AGREES if own == bool(match) else DIFFERS
        action.insert(
            "second_opinions",
            animal_id=animal.id,
            decider=deciders[-1],
            reviewer=reviewer,
            verdict=verdict,
            named_id=animal.individual_id,
            match_id=match.id if match else None,
        )


def agreement(record: Record) -> tuple[Agreement, dict[str, Agreement], dict[str, Agreement]]:
    """Overall, for each second reviewer, and for each first decider. Settling changes none of it."""
    rows = record.rows("SELECT reviewer, decider, verdict FROM second_opinions WHERE NOT deleted ORDER BY id")

    def tally(verdicts: list[str]) -> Agreement:
        counts = Counter(verdicts)
        return Agreement(counts[AGREES], counts[DIFFERS], counts[UNSURE])

    def by(role: str) -> dict[str, Agreement]:
        verdicts, spellings = defaultdict(list), dict[str, str]()
        for row in rows:
            verdicts[spellings.setdefault(name_key(row[role]), row[role])].append(row["verdict"])
        return {person: tally(each) for person, each in verdicts.items()}

    return tally([row["verdict"] for row in rows]), by("reviewer"), by("decider")


def encounter_of(record: Record, animal: Animal) -> list[Animal]:
    where = "individual_id = ? AND (encounter = ? OR encounter IS NULL AND ?2 IS NULL AND photo_id = ?)"
    return queries.animals(record, where, animal.individual_id, animal.encounter, animal.photo_id)


def _reviewed(record: Record) -> set[int]:
    return {each for (each,) in record.rows("SELECT animal_id FROM second_opinions WHERE NOT deleted")}


def _named_by(record: Record, person: str) -> set[int]:
    authors = [
        each for (each,) in record.rows("SELECT DISTINCT author FROM actions") if name_key(each) == name_key(person)
    ]
    sql = f"SELECT row_id FROM {_NAMINGS} AND author IN (SELECT value FROM json_each(?))"
    return {each for (each,) in record.rows(sql, json.dumps(authors))}
