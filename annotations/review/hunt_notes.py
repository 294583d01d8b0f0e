"""What a hunt keeps for the next one. The file is no part of the record, and may be deleted at any time."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from annotations.review.lookalikes import Likeness, Match
from reid_core.errors import ResightError

NOTES_FILE = "hunt.sqlite"


class Search(NamedTuple):
    basis: str  # all that it depends on besides other animals: the mask, the labels, the methods
    mates: list[int]  # the animals that had its name
    likeness: Likeness
    revision: int  # of the record
    first_revision: int  # at which this animal was first searched for


class HuntNotes:
    def __init__(self, folder: Path) -> None:
        self._path = folder / NOTES_FILE

    def searches(self) -> dict[int, Search]:
        """By animal id."""
        with self._open() as notes:
            return {each: _search(*json.loads(text)) for each, text in notes.execute("SELECT * FROM searches")}

    def keep(self, searches: Mapping[int, Search]) -> None:
        with self._open() as notes:
            rows = [(animal_id, json.dumps(search)) for animal_id, search in searches.items()]
            notes.executemany("REPLACE INTO searches VALUES (?, ?)", rows)

    def outcome(self) -> tuple[int, list[Any]] | None:
        """Of the last hunt that finished: the record's revision, and the doubts."""
        if not self._path.is_file():
            return None
        with self._open() as notes:
            row = notes.execute("SELECT revision, doubts FROM outcome").fetchone()
        return (row[0], json.loads(row[1])) if row else None

    def conclude(self, revision: int, doubts: list[Any]) -> None:
        with self._open() as notes:
            notes.execute("REPLACE INTO outcome VALUES (1, ?, ?)", (revision, json.dumps(doubts)))

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=60)) as notes, notes:
                notes.execute("CREATE TABLE IF NOT EXISTS searches (animal_id INTEGER PRIMARY KEY, search TEXT)")
                notes.execute("CREATE TABLE IF NOT EXISTS outcome (id INTEGER PRIMARY KEY, revision, doubts TEXT)")
                yield notes
        except sqlite3.DatabaseError as error:
            raise ResightError(f"{self._path} cannot be used: {error}. Delete it, and hunt again.") from error


def _search(basis: str, mates: list[int], likeness: list[Any], *revisions: int) -> Search:
    strangers, own = likeness
    return Search(basis, mates, Likeness([Match(*each) for each in strangers], own and Match(*own)), *revisions)
