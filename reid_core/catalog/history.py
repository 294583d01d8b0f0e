"""Who did what and when, and taking it back."""

import sqlite3
from dataclasses import dataclass
from typing import Any

from reid_core.catalog import naming, queries
from reid_core.catalog.record import Action, Record
from reid_core.errors import Conflict, ResightError


@dataclass(frozen=True)
class Event:
    id: int
    summary: str
    author: str
    time: str  # ISO, in UTC
    undone: bool


@dataclass(frozen=True)
class Undone:
    kept: int  # changes left as they are, because someone decided on them again later


def events(
    record: Record, search: str = "", animal_id: int | None = None, limit: int = 100, offset: int = 0
) -> list[Event]:
    """The newest first. `search` is looked for in the summary and the author."""
    rows = record.rows(
        """SELECT id, summary, author, time FROM actions
        WHERE instr(lower(summary || ' ' || author), lower(?1)) AND (?2 IS NULL OR id IN
            (SELECT action_id FROM changes WHERE table_name = 'animals' AND row_id = ?2))
        ORDER BY id DESC LIMIT ?3 OFFSET ?4""",
        *(search.strip(), animal_id, limit, offset),
    )
    return [Event(row["id"], row["summary"], row["author"], row["time"], is_undone(record, row["id"])) for row in rows]


def undo(record: Record, action_id: int, author: str) -> Undone:
    """An undo is an action too, and undoing it does the first one again."""
    summary = record.value("SELECT summary FROM actions WHERE id = ?", action_id)
    if summary is None:
        raise ResightError(f"The history has no action {action_id}.")
    with Action(record, _opposite(summary), author, undoes=action_id).step() as action:
        if is_undone(record, action_id):
            raise Conflict("This has been undone already.")
        overtaken = []
        for (table, row_id), changed in reversed(_net_changes(record, action_id).items()):
            now = record.rows(f"SELECT * FROM {table} WHERE id = ?", row_id)[0]
            if changed.get("deleted") == (1, 0):  # it was added: hide it, with whatever was done to it since
                # An individual stays for any photos that it has gained since.
                stays = table == "individuals" and record.value(
                    "SELECT 1 FROM live_animals WHERE individual_id = ?", row_id
                )
                changed = {} if stays else {"deleted": (1, 0)}
            later = [(table, row_id, field) for field, pair in changed.items() if now[field] not in pair]
            if any(table == "individuals" and field != "sex" for _, _, field in later):
                raise _overtaken(record, *later[0])
            overtaken += later
            try:
                action.update(
                    table, row_id, **{field: old for field, (old, new) in changed.items() if now[field] == new}
                )
            except sqlite3.IntegrityError as error:
                raise Conflict("This cannot be undone: the name has been given to another individual since.") from error
        if action.id is None:
            raise _overtaken(record, *overtaken[0]) if overtaken else Conflict("Nothing is left to undo here.")
        settle(action)
    return Undone(len(overtaken))


def _opposite(summary: str) -> str:
    if summary.startswith("Undid: "):
        return "Redid: " + summary.removeprefix("Undid: ")
    return "Undid: " + summary.removeprefix("Redid: ")


def is_undone(record: Record, action_id: int) -> bool:
    return any(
        not is_undone(record, undo) for (undo,) in record.rows("SELECT id FROM actions WHERE undoes = ?", action_id)
    )


def _net_changes(record: Record, action_id: int) -> dict[tuple[str, int], dict[str, tuple[Any, Any]]]:
    """By row, in the order made: each field's value before and after the action."""
    rows: dict[tuple[str, int], dict[str, tuple[Any, Any]]] = {}
    sql = "SELECT table_name, row_id, field, old, new FROM changes WHERE action_id = ? ORDER BY id"
    for table, row_id, field, old, new in record.rows(sql, action_id):
        changed = rows.setdefault((table, row_id), {})
        changed[field] = changed.get(field, (old,))[0], new
    return rows


def _overtaken(record: Record, table: str, row_id: int, field: str) -> Conflict:
    author, summary = record.rows(
        """SELECT author, summary FROM changes JOIN actions ON actions.id = action_id
        WHERE table_name = ? AND row_id = ? AND field = ? ORDER BY changes.id DESC LIMIT 1""",
        *(table, row_id, field),
    )[0]
    return Conflict(f"{author} has changed this since ({summary}). Undo that first.")


def settle(action: Action) -> None:
    """What came back may point at an individual that has been merged or replaced in the meantime."""
    record = action.record
    if record.value(
        """SELECT 1 FROM individuals former JOIN individuals present ON present.id = former.now
        WHERE NOT former.deleted AND (present.deleted OR present.now IS NOT NULL)"""
    ):
        raise Conflict("These individuals have been renamed or merged again since. Undo that first.")
    if record.value("SELECT 1 FROM live_animals GROUP BY key HAVING count(*) > 1"):
        raise Conflict("The photo has been given another animal with the same mask since. Delete that one first.")
    for animal_id, name, now in record.rows(
        """SELECT live_animals.id, name, iif(individuals.deleted, NULL, now) FROM live_animals
        JOIN individuals ON individuals.id = individual_id WHERE individuals.deleted OR now IS NOT NULL"""
    ):
        if not now and queries.known_individual(record, name):
            raise Conflict(f"The name {name} has been given to another individual since. Undo that first.")
        action.update("animals", animal_id, individual_id=now or naming.individual_for(action, name))
