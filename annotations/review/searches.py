"""Searches that were made ahead. They score photos, not names, so naming, merging and undoing leave them right."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reid_core.catalog.record import Record
from reid_core.matching.calibration import Calibration

FOUND = np.dtype([("score", "<f4"), ("animal", "<i4")])


class Standing(NamedTuple):
    """As much of a search as orders the queue."""

    revision: int
    fit: str
    probability: float
    score: float
    best: int | None  # an animal


@dataclass(frozen=True, eq=False)
class Search:
    key: str
    among_unnamed: bool
    revision: int
    fit: str
    calibration: Calibration | None
    probability: float
    found: np.ndarray  # of FOUND, the best first

    @property
    def standing(self) -> Standing:
        return _standing(self.revision, self.fit, self.probability, self.found)


def keep(record: Record, searches: Iterable[Search]) -> None:
    with record.transaction():
        for each in searches:
            weights = each.calibration and json.dumps([each.calibration.first.tolist(), each.calibration.new.tolist()])
            record.rows(
                "INSERT OR REPLACE INTO review_searches VALUES (?, ?, ?, ?, ?, ?, ?)",
                *(each.key, each.among_unnamed, each.revision, each.fit, weights, each.probability),
                each.found.tobytes(),
            )


def kept(record: Record, keys: Sequence[str]) -> list[Search]:
    rows = record.rows("SELECT * FROM review_searches WHERE key IN (SELECT value FROM json_each(?))", json.dumps(keys))
    return [
        Search(
            *(key, bool(among_unnamed), revision, fit),
            Calibration(*map(np.array, json.loads(weights))) if weights else None,
            probability,
            np.frombuffer(found, FOUND),
        )
        for key, among_unnamed, revision, fit, weights, probability, found in rows
    ]


def standings(record: Record) -> dict[tuple[str, bool], Standing]:
    sql = "SELECT key, among_unnamed, revision, fit, probability, substr(found, 1, ?) FROM review_searches"
    return {
        (key, bool(among_unnamed)): _standing(revision, fit, probability, np.frombuffer(first or b"", FOUND))
        for key, among_unnamed, revision, fit, probability, first in record.rows(sql, FOUND.itemsize)
    }


def forget_outdated(record: Record, revision: int) -> None:
    """Those from before `revision` of animals that no longer wait."""
    record.rows(
        """DELETE FROM review_searches WHERE revision < ? AND key NOT IN
        (SELECT key FROM live_animals WHERE individual_id IS NULL)""",
        revision,
    )


def arrivals(record: Record, since: int) -> dict[int, int]:
    """The animals that a search from before cannot have seen, each with the revision at which it came."""
    rows = record.rows(
        """WITH later AS (SELECT id, table_name, row_id FROM changes
            WHERE id > ? AND (field = 'mask_id' OR field = 'deleted' AND new = 0))
        SELECT row_id, id FROM later WHERE table_name = 'animals'
        UNION ALL SELECT animals.id, later.id FROM later JOIN animals ON photo_id = row_id WHERE table_name = 'photos'
        ORDER BY 2""",
        since,
    )
    return dict(map(tuple, rows))


def _standing(revision: int, fit: str, probability: float, found: np.ndarray) -> Standing:
    score, best = found[0].tolist() if len(found) else (0.0, None)
    return Standing(revision, fit, probability, score, best)
