"""The hunt for mistakes among a catalog's names."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from annotations.review.hunt_notes import HuntNotes
from annotations.review.hunt_searches import current_searches
from annotations.review.judgements import Verdict, individuals_told_apart, judged_against
from annotations.review.suspicions import Kind, Suspicion, Suspicions
from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import LIVE
from reid_core.catalog.record import Record
from reid_core.progress import Progress, silent

MOST_KEPT = 1000


class Outcome(NamedTuple):
    revision: int | None  # of the record at the last hunt; None before the first
    suspicions: list[Suspicion]  # that still stand, the most likely first


def hunt(catalog: Catalog, progress: Progress = silent) -> None:
    """Changes no record. One that is stopped keeps its searches. `last_hunt` has the outcome."""
    record, notes = catalog.record, HuntNotes(catalog.folder)
    revision, found = record.revision, []
    if gallery := catalog.gallery(progress):
        searches = current_searches(gallery, notes, revision, progress)
        progress("Ranking the doubts", 0, 1)
        found = Suspicions([each for each in gallery.animals if each], searches, gallery.settings).ranked()
    notes.conclude(revision, _standing(record, found)[:MOST_KEPT])


def last_hunt(catalog: Catalog) -> Outcome:
    """A name twice in a frame needs no search, and is always up to date."""
    revision, kept = HuntNotes(catalog.folder).outcome() or (None, [])
    found = [*_twice_in_frame(catalog.record), *(Suspicion(Kind(kind), *rest) for kind, *rest in kept)]
    return Outcome(revision, _standing(catalog.record, found))


def _twice_in_frame(record: Record) -> list[Suspicion]:
    rows = record.rows(
        f"""SELECT individual_id, min(id), max(id) FROM {LIVE} WHERE +individual_id IS NOT NULL
        GROUP BY photo_id, individual_id HAVING count(*) > 1"""
    )
    return [Suspicion(Kind.TWICE_IN_FRAME, each, [first], [second]) for each, first, second in rows]


def _standing(record: Record, suspicions: Sequence[Suspicion]) -> list[Suspicion]:
    """Without those that a change or a person's answer has settled. They follow renames and merges."""
    doubted = [each for suspicion in suspicions for each in suspicion.animal_ids]
    compared = [each for suspicion in suspicions for each in suspicion.other_ids]
    sql = f"SELECT id, individual_id FROM {LIVE} WHERE id IN (SELECT value FROM json_each(?)) AND individual_id"
    owners = dict(map(tuple, record.rows(sql, json.dumps(doubted + compared))))
    merged = dict(map(tuple, record.rows("SELECT id, now FROM individuals WHERE now IS NOT NULL AND NOT deleted")))
    vouched = {
        (kind, animal_id, merged.get(individual, individual))
        for kind, animal_id, individual in record.rows(
            "SELECT kind, animal_id, individual_id FROM vouched_names WHERE NOT deleted"
        )
    }
    apart = {pair for pair, verdict in individuals_told_apart(record).items() if verdict == Verdict.DIFFERENT}
    rejected = {
        (each.animal_id, each.other_individual_id)
        for each in judged_against(record, doubted)
        if each.verdict == Verdict.DIFFERENT
    }
    standing = []
    for each in suspicions:
        name = merged.get(each.individual_id, each.individual_id)
        other = owners.get(each.other_ids[0])
        ids = [one for one in each.animal_ids if owners.get(one) == name and (each.kind, one, name) not in vouched]
        if not ids or not other or (other != name) != each.has_rival:
            continue
        if each.kind == Kind.TWO_NAMES:
            if (pair := (min(name, other), max(name, other))) in apart:
                continue
            apart.add(pair)  # merges may have made two doubts into one
        elif each.has_rival and any((one, other) in rejected for one in ids):
            continue
        standing.append(each._replace(animal_ids=ids, other_ids=[one for one in each.other_ids if one in owners]))
    return standing
