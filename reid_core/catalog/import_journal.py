"""Writes an import's every step into its job, so that any process can follow it, stop it or go on with it."""

import hashlib
import json
from collections import Counter, deque
from collections.abc import Sequence
from time import monotonic

from reid_core.catalog.history import is_undone
from reid_core.catalog.import_jobs import ImportJob, State, storable
from reid_core.catalog.importing import ImportReport
from reid_core.catalog.journal import READING, Journal
from reid_core.catalog.record import Action, Record
from reid_core.errors import BadFile, ResightError
from reid_core.progress import Progress
from reid_core.sources import Entry

SECONDS_BETWEEN_WRITES = 0.5
SPOT_CHECKS = 5
LEAST_STEPS_TIMED = 3


class Stopped(ResightError):
    """A person cancelled the import, or undid it."""


class JobJournal(Journal):
    def __init__(self, record: Record, job: ImportJob, progress: Progress, unattended: bool = False) -> None:
        self._unattended = unattended
        self._record, self._job, self._progress = record, job, progress
        self._keys: deque[str] = deque()  # of the entries that are still to be noted
        self._done_before, self._counted = 0, _tally(ImportReport())
        self._written_at, self._stage = 0.0, ""
        self._first_step: tuple[float, int] | None = None  # its time and number

    def begin(self, action: Action, entries: Sequence[Entry]) -> Sequence[Entry]:
        """Files that failed are tried again."""
        record, job = self._record, self._job
        keyed = dict(zip(_keys(entries), entries, strict=True))
        if job.action_id and not is_undone(record, job.action_id):
            action.id = job.action_id
        record.rows("DELETE FROM import_files WHERE import_id = ? AND failure IS NOT NULL", job.id)
        rows = record.rows("SELECT key, digest FROM import_files WHERE import_id = ? ORDER BY rowid", job.id)
        done = {key: digest for key, digest in rows if key in keyed}
        if action.id != job.action_id or not _are_unchanged([(keyed[key], done[key]) for key in done]):
            action.id, done = None, {}
            with record.transaction():
                record.rows("DELETE FROM import_files WHERE import_id = ?", job.id)
                record.rows("UPDATE imports SET action_id = NULL WHERE id = ?", job.id)
            if self._unattended:
                raise Stopped("It was undone, or other photos are now at its path. Going on starts it over.")
        self._keys, self._done_before = deque(key for key in keyed if key not in done), len(done)
        return [keyed[key] for key in self._keys]

    def note(self, action: Action, entry: Entry, digest: str | None, report: ImportReport) -> None:
        record = self._record
        self._require_wanted()
        if action.id and is_undone(record, action.id):
            raise Stopped("The import was undone in the history, and so it stopped.")
        before, self._counted = self._counted, _tally(report)
        *gained, failed = (now - then for now, then in zip(self._counted, before, strict=True))
        failure = report.failures[-1] if failed else None
        record.rows(
            "INSERT INTO import_files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(self._job.id, self._keys.popleft(), storable(failure.file if failure else entry.file), digest, *gained),
            failure and storable(failure.cause),
        )
        record.rows("UPDATE imports SET action_id = ? WHERE id = ?", action.id, self._job.id)

    def progress(self, stage: str, done: int, total: int) -> None:
        now, fresh = monotonic(), stage != self._stage
        if fresh:
            self._stage, self._first_step = stage, None
        if done and not self._first_step:  # the first step includes loading the models
            self._first_step = now, done
        began, first = self._first_step or (now, done)
        left = (total - done) * (now - began) / (done - first) if done - first >= LEAST_STEPS_TIMED else None
        if stage == READING:
            done, total = done + self._done_before, total + self._done_before
        if fresh or done == total or now - self._written_at > SECONDS_BETWEEN_WRITES:
            self._written_at = now
            self._require_wanted()
            with self._record.transaction():
                self._record.rows(
                    "UPDATE imports SET stage = ?, done = ?, total = ?, seconds_left = ? WHERE id = ?",
                    *(stage, done, total, left, self._job.id),
                )
        self._progress(stage, done, total)

    def _require_wanted(self) -> None:
        if self._record.value("SELECT state FROM imports WHERE id = ?", self._job.id) != State.RUNNING:
            raise Stopped("The import was cancelled in the app. What it had done is kept.")


def _tally(report: ImportReport) -> tuple[int, ...]:
    """In the order of the table's columns."""
    lengths = len(report.no_animal), len(report.flagged), len(report.failures)
    return report.photos, report.animals, report.already_there, *lengths


def _keys(entries: Sequence[Entry]) -> list[str]:
    """The same for an entry wherever it stands in its source, and different once its labels are."""
    seen: Counter[str] = Counter()
    keys = []
    for entry in entries:
        labels = entry.file, entry.individual, entry.species, entry.side, entry.encounter, entry.date, dict(entry.extra)
        key = hashlib.sha256(json.dumps(labels).encode()).hexdigest()[:20]
        seen[key] += 1
        keys.append(f"{key}-{seen[key]}")
    return keys


def _are_unchanged(done: Sequence[tuple[Entry, str]]) -> bool:
    """Reads a few again: another memory card may be at the same path, with the same names for other photos."""
    spots = {round(each * (len(done) - 1) / (SPOT_CHECKS - 1)) for each in range(SPOT_CHECKS)} if done else ()
    try:
        return all(done[at][0].load().digest == done[at][1] for at in spots)
    except BadFile:
        return False
