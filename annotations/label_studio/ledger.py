"""The sync's own state in the record. It holds no token."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, fields

from annotations.label_studio.drawn import Drawn, from_json, to_json
from reid_core.catalog.queries import StoredPhoto
from reid_core.catalog.record import Record
from reid_core.errors import ResightError

MANAGED = "managed"  # in place of an address: the server that Resight starts, whose port may change


@dataclass(frozen=True)
class Link:
    server: str
    project: int | None
    project_made: str | None
    cursor: str | None


def catalog_uid(record: Record) -> str:
    return str(record.value("SELECT uid FROM settings"))


def link(record: Record) -> Link | None:
    rows = record.rows("SELECT server, project, project_made, cursor FROM label_studio_link")
    return Link(*rows[0]) if rows else None


def required_link(record: Record) -> Link:
    if found := link(record):
        return found
    raise ResightError("This catalog is not connected to Label Studio. Run `resight label-studio` first.")


def start_afresh(record: Record, server: str | None, project: int | None = None, made: str | None = None) -> None:
    """Bases and questions stay, so that coming back to a project applies none of its annotations twice."""
    with record.transaction():
        record.rows("DELETE FROM label_studio_tasks")
        record.rows("DELETE FROM label_studio_link")
        if server:
            record.rows("INSERT INTO label_studio_link VALUES (1, ?, ?, ?, NULL)", server, project, made)


def photo_even_if_deleted(record: Record, photo_id: int) -> StoredPhoto:
    columns = ", ".join(each.name for each in fields(StoredPhoto))
    return StoredPhoto(*record.rows(f"SELECT {columns} FROM photos WHERE id = ?", photo_id)[0])


def is_deleted(record: Record, photo_id: int) -> bool:
    return bool(record.value("SELECT deleted FROM photos WHERE id = ?", photo_id))


def add_task(record: Record, task_id: int, photo_id: int | None) -> None:
    record.rows("INSERT INTO label_studio_tasks (id, photo_id) VALUES (?, ?)", task_id, photo_id)


def update_task(record: Record, task_id: int, **values: str | None) -> None:
    assignments = ", ".join(f"{column} = ?" for column in values)
    record.rows(f"UPDATE label_studio_tasks SET {assignments} WHERE id = ?", *values.values(), task_id)


def forget_task(record: Record, task_id: int) -> None:
    record.rows("DELETE FROM label_studio_tasks WHERE id = ?", task_id)


def send_again(record: Record, photo_id: int) -> None:
    record.rows("UPDATE label_studio_tasks SET shown = NULL WHERE photo_id = ?", photo_id)


def new_edition(record: Record, photo_id: int, regions: Sequence[Drawn]) -> str:
    """Its stamp. It is stored before it is sent, so that no annotation can come back with an unknown one."""
    edition = uuid.uuid4().hex[:16]
    keep_base(record, photo_id, edition, "", regions)
    return edition


def keep_base(record: Record, photo_id: int, edition: str, annotation: str, regions: Sequence[Drawn]) -> None:
    sql = "INSERT OR REPLACE INTO label_studio_bases VALUES (?, ?, ?, ?)"
    record.rows(sql, edition, annotation, photo_id, to_json(regions))


def base(record: Record, photo_id: int, edition: str, annotation: str) -> list[Drawn] | None:
    """The annotation as last read under this edition, or else the edition as it was sent."""
    text = record.value(
        """SELECT regions FROM label_studio_bases WHERE photo_id = ? AND edition = ? AND annotation IN (?, '')
        ORDER BY annotation DESC""",
        *(photo_id, edition, annotation),
    )
    return from_json(text) if text else None


def latest_edition(record: Record, photo_id: int) -> list[Drawn]:
    sql = "SELECT regions FROM label_studio_bases WHERE photo_id = ? AND annotation = '' ORDER BY rowid DESC LIMIT 1"
    return from_json(record.value(sql, photo_id) or "[]")
