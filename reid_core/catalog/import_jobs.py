"""Imports as the record knows them: what was asked, how far each has come, and what became of each file."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from reid_core.catalog.importing import ImportReport
from reid_core.catalog.record import Record
from reid_core.catalog.spool import Spool, remove_abandoned
from reid_core.errors import BadFile
from reid_core.progress import Progress, silent
from reid_core.sources import Entry, ReadOptions, entries_from_uploads, read_source


class State(StrEnum):
    RUNNING = "running"  # or waiting for its turn, or for the app after a kill
    STOPPED = "stopped"  # by a person
    FAILED = "failed"
    FINISHED = "finished"


@dataclass(frozen=True)
class ImportRequest:
    source: Path | None  # None for an upload
    crops: bool = False
    options: ReadOptions = ReadOptions()  # noqa: RUF009 (it is frozen)
    spool: str | None = None

    def to_json(self) -> str:
        """With whole paths, as another process may go on with it."""
        options = replace(self.options, detections=_whole(self.options.detections), photos=_whole(self.options.photos))
        return json.dumps([_whole(self.source), self.crops, options.to_json(), self.spool])

    @classmethod
    def from_json(cls, text: str) -> "ImportRequest":
        source, crops, options, spool = json.loads(text)
        return cls(source and Path(source), crops, ReadOptions.from_json(options), spool)

    def entries(self, catalog_folder: Path) -> list[Entry]:
        if self.source:
            return read_source(self.source, self.options)
        return entries_from_uploads(Spool(catalog_folder, self.spool).files(), self.options)


@dataclass(frozen=True)
class ImportJob:
    id: int
    request: ImportRequest
    title: str
    author: str
    state: State
    error: str | None
    action_id: int | None  # its line in the history
    stage: str
    done: int
    total: int
    seconds_left: float | None  # of this stage


class ImportJobs:
    def __init__(self, record: Record) -> None:
        self._record, self._folder = record, record.path.parent

    def all(self) -> list[ImportJob]:
        return [
            ImportJob(**{**row, "request": ImportRequest.from_json(row["request"]), "state": State(row["state"])})
            for row in self._record.rows("SELECT * FROM imports ORDER BY id")
        ]

    def running(self) -> list[ImportJob]:
        return [job for job in self.all() if job.state == State.RUNNING]

    def bring_names(self) -> bool:
        """Whether one that is running has named an animal."""
        sql = """SELECT 1 FROM imports JOIN changes USING (action_id)
            WHERE state = ? AND field = 'individual_id' LIMIT 1"""
        return bool(self._record.value(sql, State.RUNNING))

    def add(self, request: ImportRequest, title: str, author: str) -> ImportJob:
        """A request that was cut short goes on as the job that it was."""
        with self._record.transaction():
            text = request.to_json()
            self._record.rows("DELETE FROM imports WHERE request = ? AND state = ?", text, State.FINISHED)
            job_id = self._record.value("SELECT id FROM imports WHERE request = ?", text) or self._record.value(
                "INSERT INTO imports (request, title, author) VALUES (?, ?, ?) RETURNING id",
                *(text, storable(title), author),
            )
            self.go_on(job_id)
            return next(job for job in self.all() if job.id == job_id)

    def add_upload(
        self,
        request: ImportRequest,
        files: Sequence[tuple[str, bytes]],
        detections: Path | None,
        title: str,
        author: str,
        progress: Progress = silent,
    ) -> ImportJob:
        """Its `files`, and `detections` that were uploaded to a passing place, are kept in the catalog first."""
        spool = Spool(self._folder)
        if copy := spool.write(files, detections, progress):
            request = replace(request, options=replace(request.options, detections=str(copy)))
        return self.add(replace(request, spool=spool.name), title, author)

    def end(self, job: ImportJob, state: State, error: str | None = None) -> None:
        """What has been imported stays. A job that has ended already is left as it is."""
        sql = "UPDATE imports SET state = ?, error = ? WHERE id = ? AND state = ? RETURNING id"
        if self._record.value(sql, state, error and storable(error), job.id, State.RUNNING) and state == State.FINISHED:
            self._remove_upload(job)

    def go_on(self, job_id: int) -> None:
        self._record.rows(
            """UPDATE imports SET state = ?, error = NULL, stage = 'Waiting to start', done = 0, total = 0,
            seconds_left = NULL WHERE id = ? AND state IN (?, ?)""",
            *(State.RUNNING, job_id, State.STOPPED, State.FAILED),
        )

    def retry_failed(self) -> None:
        for job in self.all():
            if job.state == State.FAILED:
                self.go_on(job.id)

    def dismiss(self, job: ImportJob) -> None:
        if self._record.value("DELETE FROM imports WHERE id = ? AND state != ? RETURNING id", job.id, State.RUNNING):
            self._remove_upload(job)

    def report(self, job: ImportJob) -> ImportReport:
        """Of all its runs together."""
        sums = "SELECT total(photos), total(animals), total(already_there) FROM import_files WHERE import_id = ?"
        photos, animals, already_there = map(int, self._record.rows(sums, job.id)[0])
        rows = self._record.rows(
            """SELECT * FROM import_files WHERE import_id = ? AND (no_animal OR flagged OR failure IS NOT NULL)
            ORDER BY rowid""",
            job.id,
        )
        return ImportReport(
            photos=photos,
            animals=animals,
            already_there=already_there,
            no_animal=[row["file"] for row in rows if row["no_animal"]],
            flagged=[row["file"] for row in rows if row["flagged"]],
            failures=[BadFile(row["file"], row["failure"]) for row in rows if row["failure"]],
        )

    def skipped(self, job: ImportJob) -> list[tuple[str, str]]:
        """Each file that added no photo, and why."""
        rows = self._record.rows(
            """SELECT import_files.file, coalesce(failure, 'it is in the catalog already, as ' || photos.file)
            FROM import_files LEFT JOIN photos USING (digest)
            WHERE import_id = ? AND (already_there OR failure IS NOT NULL)
            ORDER BY failure IS NULL, import_files.rowid""",
            job.id,
        )
        return [(file, cause) for file, cause in rows]

    def _remove_upload(self, job: ImportJob) -> None:
        if job.request.spool:
            Spool(self._folder, job.request.spool).remove()
        remove_abandoned(self._folder, {each.request.spool for each in self.all()})


def _whole(path: Path | str | None) -> str | None:
    return str(Path(path).absolute()) if path else None


def storable(text: str) -> str:
    """A file's name need not be UTF-8, and SQLite's text must be."""
    return text.encode(errors="backslashreplace").decode()
