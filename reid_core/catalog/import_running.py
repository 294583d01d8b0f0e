"""Runs import jobs, one at a time in a catalog. The lock goes with its process, so a killed job can be taken up."""

from collections.abc import Sequence
from contextlib import suppress

from filelock import FileLock, Timeout

from reid_core.catalog.api import Catalog, author_or_login
from reid_core.catalog.examining import Examiner, examine_here
from reid_core.catalog.import_jobs import ImportJob, ImportJobs, ImportRequest, State
from reid_core.catalog.import_journal import JobJournal, Stopped
from reid_core.catalog.importing import ImportReport
from reid_core.errors import ResightError
from reid_core.progress import Progress, silent
from reid_core.sources import Entry


def import_now(
    catalog: Catalog,
    request: ImportRequest,
    entries: Sequence[Entry],
    title: str,
    author: str | None = None,
    progress: Progress = silent,
    examiner: Examiner = examine_here,
) -> ImportReport:
    """In this thread, after any import that is under way. The job stays for the app to show if it skipped a file."""
    jobs, lock = ImportJobs(catalog.record), _lock(catalog)
    if jobs.running():
        progress("Looking for an import under way, to wait for it", 0, 1)
    with lock:
        job = jobs.add(request, title, author_or_login(author))
        try:
            _run(catalog, job, entries, progress, examiner)
        except BaseException:
            if jobs.report(job) == ImportReport():  # there is nothing to go on from
                jobs.dismiss(job)
            raise
        if not (report := jobs.report(job)).failures:
            jobs.dismiss(job)
        return report


def run_next(catalog: Catalog) -> None:
    """The oldest job that is waiting, unless an import is under way. Its outcome is in the record."""
    jobs = ImportJobs(catalog.record)
    if jobs.running():
        with suppress(Timeout), _lock(catalog).acquire(blocking=False):
            for job in jobs.running()[:1]:
                with suppress(ResightError):
                    _run(catalog, job, None, silent, examine_here)


def _lock(catalog: Catalog) -> FileLock:
    return FileLock(catalog.folder / "import.lock")


def _run(
    catalog: Catalog, job: ImportJob, entries: Sequence[Entry] | None, progress: Progress, examiner: Examiner
) -> None:
    jobs, journal = ImportJobs(catalog.record), JobJournal(catalog.record, job, progress, entries is None)
    try:
        if entries is None:
            journal.progress("Looking through the source", 0, 1)
            entries = job.request.entries(catalog.folder)
        catalog.import_photos(entries, job.request.crops, job.author, journal.progress, job.title, journal, examiner)
    except (Stopped, KeyboardInterrupt) as stop:
        jobs.end(job, State.STOPPED, str(stop) or None)
        raise
    except ResightError as error:
        jobs.end(job, State.FAILED, str(error))
        raise
    except Exception:
        jobs.end(job, State.FAILED, "It failed unexpectedly. The window that started Resight has details.")
        raise
    jobs.end(job, State.FINISHED)
