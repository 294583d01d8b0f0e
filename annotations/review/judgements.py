"""Pairs that a person did not take for one animal. They are kept by animal, so they follow merges and renames."""

import json
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from reid_core.catalog.record import Action, Record


class Verdict(StrEnum):
    DIFFERENT = "different"
    UNSURE = "unsure"


class Judged(NamedTuple):
    animal_id: int
    other_id: int
    other_individual_id: int | None  # whose the other animal is now
    verdict: Verdict


def judge(action: Action, animal_id: int, other_id: int, verdict: Verdict = Verdict.DIFFERENT) -> None:
    """A pair has one verdict, the latest."""
    first, second = sorted((animal_id, other_id))
    sql = "SELECT id FROM judgements WHERE first_id = ? AND second_id = ? AND NOT deleted"
    if earlier := action.record.value(sql, first, second):
        action.update("judgements", earlier, verdict=verdict.value)
    else:
        action.insert("judgements", first_id=first, second_id=second, verdict=verdict.value)


def judged_against(record: Record, animal_ids: Iterable[int]) -> list[Judged]:
    """Every animal that one of these was compared with, oldest verdict first."""
    rows = record.rows(
        """WITH asked AS (SELECT value FROM json_each(?)), pairs AS (
            SELECT id, first_id AS own, second_id AS other, verdict FROM judgements
                WHERE first_id IN asked AND NOT deleted
            UNION ALL SELECT id, second_id, first_id, verdict FROM judgements WHERE second_id IN asked AND NOT deleted)
        SELECT own, other, individual_id, verdict FROM pairs JOIN live_animals ON live_animals.id = other
        ORDER BY pairs.id""",
        json.dumps(list(animal_ids)),
    )
    return [Judged(own, other, individual_id, Verdict(verdict)) for own, other, individual_id, verdict in rows]


def individuals_told_apart(record: Record) -> dict[tuple[int, int], Verdict]:
    """By the ids of two individuals, the lower first. One "different" outweighs any "unsure"."""
    rows = record.rows(
        """SELECT min(a.individual_id, b.individual_id), max(a.individual_id, b.individual_id), min(verdict)
        FROM judgements JOIN live_animals a ON a.id = first_id JOIN live_animals b ON b.id = second_id
        WHERE NOT judgements.deleted AND a.individual_id != b.individual_id GROUP BY 1, 2"""
    )
    return {(first, second): Verdict(verdict) for first, second, verdict in rows}


def judged_since(record: Record, revision: int) -> set[int]:
    """Ids of the animals of every pair whose verdict was given, changed or undone."""
    rows = record.rows(
        """SELECT first_id, second_id FROM changes JOIN judgements ON judgements.id = row_id
        WHERE changes.id > ? AND table_name = 'judgements'""",
        revision,
    )
    return {animal_id for row in rows for animal_id in row}
