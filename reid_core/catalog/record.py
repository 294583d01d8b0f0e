"""The record: one SQLite file, changed only through actions that keep what they overwrote."""

import sqlite3
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from reid_core.catalog.models import stored_model
from reid_core.catalog.schema import FORMAT_VERSION, MIGRATIONS
from reid_core.errors import ResightError
from reid_core.profiles import Settings

RECORD_FILE = "record.sqlite"
CHOICES = ("profile", "model", "segmenter", "threshold", "extent")  # the settings that a person chooses


class Record:
    def __init__(self, folder: Path, create_with: Settings | None = None) -> None:
        self.path = folder / RECORD_FILE
        self._threads = threading.local()
        if create_with is None and not self.path.is_file():
            raise ResightError(
                f"{folder} is not a Resight catalog: it has no {RECORD_FILE}. Import photos to make one."
            )
        try:
            if create_with:
                self._create(create_with)
            version = self.value("PRAGMA user_version")
        except sqlite3.DatabaseError as error:
            raise ResightError(f"{self.path} cannot be opened: {error}.") from error
        if version > FORMAT_VERSION:
            raise ResightError(f"{folder} was saved by a newer Resight (format {version}). Update Resight to open it.")
        if version < 1:
            raise ResightError(f"{self.path} is not a Resight record.")
        if version < FORMAT_VERSION:
            self._migrate()

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._threads, "connection"):
            connection = sqlite3.connect(self.path, timeout=60, isolation_level=None)
            connection.row_factory = sqlite3.Row
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")
            self._threads.connection = connection
        return self._threads.connection

    @property
    def in_transaction(self) -> bool:
        return self._connection.in_transaction

    def rows(self, sql: str, *parameters: Any) -> list[sqlite3.Row]:
        return self._connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, *parameters: Any) -> Any:
        """The first value of the first row, or None."""
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. One inside another is part of the outer one."""
        connection = self._connection
        if connection.in_transaction:
            yield
            return
        try:
            connection.execute("BEGIN IMMEDIATE")
            yield
            connection.commit()
        except sqlite3.OperationalError as error:
            raise ResightError(f"{self.path} could not be written: {error}. Nothing was changed.") from error
        finally:
            connection.rollback()

    @contextmanager
    def action(self, summary: str, author: str) -> Iterator["Action"]:
        with Action(self, summary, author).step() as action:
            yield action

    @property
    def settings(self) -> Settings:
        in_use = self.rows("SELECT name, file, max(id) FROM models WHERE NOT deleted GROUP BY name ORDER BY name")
        trained = tuple(stored_model(self.path.parent, name, file) for name, file, _ in in_use)
        return Settings(**self.rows(f"SELECT {', '.join(CHOICES)} FROM settings")[0], trained=trained)

    @property
    def revision(self) -> int:
        """Grows with every change."""
        return self.value("SELECT max(id) FROM changes") or 0

    def _create(self, settings: Settings) -> None:
        with self.transaction():
            if not self.value("SELECT count(*) FROM sqlite_master"):
                self._migrate()
                self.rows(
                    f"INSERT INTO settings (uid, {', '.join(CHOICES)}) VALUES (?{', ?' * len(CHOICES)})",
                    *(uuid.uuid4().hex, *(getattr(settings, name) for name in CHOICES)),
                )

    def _migrate(self) -> None:
        with self.transaction():
            statement = ""
            # Line by line, as executescript would commit half way.
            for line in "".join(MIGRATIONS[self.value("PRAGMA user_version") :]).splitlines(keepends=True):
                if sqlite3.complete_statement(statement := statement + line):
                    self.rows(statement)
                    statement = ""
            self.rows(f"PRAGMA user_version = {FORMAT_VERSION}")


class Action:
    """One line of the history. It is written with its first change, so an action that changes nothing leaves none."""

    def __init__(self, record: Record, summary: str, author: str, undoes: int | None = None) -> None:
        self.record, self.summary, self.author, self._undoes = record, summary, author, undoes
        self.id: int | None = None

    @contextmanager
    def step(self) -> Iterator["Action"]:
        """One transaction. An import takes many, so that what is done stays done, yet is undone as one."""
        before = self.id
        try:
            with self.record.transaction():
                yield self
        except BaseException:
            self.id = before
            raise

    def insert(self, table: str, **values: Any) -> int:
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))}) RETURNING id"
        row_id: int = self.record.value(sql, *values.values())
        self._log(table, row_id, "deleted", 1, 0)
        return row_id

    def update(self, table: str, row_id: int, **values: Any) -> None:
        current = self.record.rows(f"SELECT * FROM {table} WHERE id = ?", row_id)[0]
        if changed := {field: value for field, value in values.items() if current[field] != value}:
            assignments = "".join(f"{field} = ?, " for field in changed)
            self.record.rows(
                f"UPDATE {table} SET {assignments}version = version + 1 WHERE id = ?", *changed.values(), row_id
            )
            for field, value in changed.items():
                self._log(table, row_id, field, current[field], value)

    def _log(self, table: str, row_id: int, field: str, old: Any, new: Any) -> None:
        if self.id is None:
            time = datetime.now(UTC).isoformat(timespec="seconds")
            sql = "INSERT INTO actions (summary, author, time, undoes) VALUES (?, ?, ?, ?) RETURNING id"
            self.id = self.record.value(sql, self.summary, self.author, time, self._undoes)
        sql = "INSERT INTO changes (action_id, table_name, row_id, field, old, new) VALUES (?, ?, ?, ?, ?, ?)"
        self.record.rows(sql, self.id, table, row_id, field, old, new)
        self.record.rows("UPDATE jobs SET requested = requested + 1")
