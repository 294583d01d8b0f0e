import subprocess
import sys
import time
from pathlib import Path

import pytest

from reid_core import Catalog, ResightError, Settings
from reid_core.catalog import import_journal
from reid_core.catalog.import_jobs import ImportJobs, ImportRequest, State
from reid_core.catalog.import_running import import_now, run_next
from reid_core.catalog.journal import READING
from reid_core.files import write_whole
from reid_core.progress import silent
from reid_core.sources import ReadOptions
from tests.importing.records import jpeg


@pytest.fixture
def catalog(tmp_path):
    return Catalog(tmp_path / "catalog", Settings())


def fill(card, seeds):
    for number, seed in enumerate(seeds):
        write_whole(card / f"IMG_{number:02}.jpg", jpeg(seed))
    return card


def run(catalog, card, at=None, do=None):
    """Calls `do` once `at` photos are recorded."""

    def progress(stage, done, total):
        if stage == READING and done == at:
            do()

    request = ImportRequest(card, crops=True)
    return import_now(catalog, request, request.entries(catalog.folder), "card", "Ana", progress if do else silent)


def press_ctrl_c():
    raise KeyboardInterrupt


def test_a_killed_import_goes_on_and_is_one_line_in_the_history(resight, catalog, tmp_path, monkeypatch):
    card, jobs = fill(tmp_path / "card", range(24)), ImportJobs(catalog.record)
    (card / "A.jpg").write_text("no photo")
    write_whole(card / "Zed" / "last.jpg", jpeg(99))
    command = ["import", str(card), "--catalog", str(catalog.folder), "--crops"]
    process = subprocess.Popen(
        [sys.executable, "-c", "from resight.cli import main; main()", *command], cwd=Path(__file__).parents[2]
    )
    try:
        while catalog.counts().photos < 10 and process.poll() is None:
            time.sleep(0.02)
        run_next(catalog)  # as the app does all the time: it leaves a live process its job
        assert process.poll() is None
    finally:
        process.kill()
        process.wait()
    (job,), before = jobs.running(), catalog.counts().photos
    assert 10 <= before == jobs.report(job).photos < 25

    ran = resight(*command)

    assert ran.status == 1
    assert "Imported 25 photos with 25 animals; 1 failed." in ran.err
    assert f"{READING}: {before} of 26" in ran.err
    assert (jobs.all()[0].state, [file for file, _ in jobs.skipped(job)]) == (State.FINISHED, ["A.jpg"])
    (event,) = catalog.history()
    assert catalog.check() == []

    assert resight("backup", "--catalog", catalog.folder, "--out", tmp_path / "b.zip").status == 0
    assert resight("restore", tmp_path / "b.zip", "--catalog", tmp_path / "again").status == 0
    assert resight("check", "--catalog", tmp_path / "again").status == 0
    joined = Catalog(tmp_path / "joined", Settings())
    monkeypatch.setattr("reid_core.catalog.store.describe", None)  # the other catalog's features serve
    assert joined.join(tmp_path / "again").animals == 25
    monkeypatch.undo()
    assert joined.check() == []

    catalog.correct().undo(event.id)
    assert catalog.counts().photos == 0


def test_an_upload_is_imported_from_disk_and_its_skipped_files_are_kept_until_dismissed(catalog):
    files = [("a.jpg", jpeg(1)), ("a.jpg", jpeg(2)), ("copy.jpg", jpeg(1)), ("../empty.jpg", b"")]
    job = ImportJobs(catalog.record).add_upload(ImportRequest(None, True), files, None, "4 files", "Ana")

    run_next(reopened := Catalog(catalog.folder))

    jobs = ImportJobs(reopened.record)
    assert (jobs.all()[0].state, jobs.report(job).photos, catalog.history()[0].author) == (State.FINISHED, 2, "Ana")
    assert jobs.skipped(job) == [
        ("../empty.jpg", "the file is empty"),
        ("copy.jpg", "it is in the catalog already, as a.jpg"),
    ]
    assert list(catalog.folder.glob("uploads/*")) == []
    jobs.dismiss(job)
    assert (jobs.all(), catalog.record.value("SELECT count(*) FROM import_files")) == ([], 0)


def test_a_cancelled_import_waits_until_it_is_told_to_go_on(catalog, tmp_path):
    card, jobs = fill(tmp_path / "card", range(4)), ImportJobs(catalog.record)
    with pytest.raises(ResightError, match="cancelled"):
        run(catalog, card, 2, lambda: jobs.end(jobs.all()[0], State.STOPPED))
    run_next(catalog)
    assert (catalog.counts().photos, jobs.all()[0].state) == (2, State.STOPPED)
    jobs.go_on(jobs.all()[0].id)
    run_next(catalog)
    report = jobs.report(jobs.all()[0])
    assert (report.photos, report.already_there, len(catalog.history())) == (4, 0, 1)


def test_another_card_at_the_same_path_is_not_taken_for_done(catalog, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(catalog, fill(tmp_path / "card", range(3)), 2, press_ctrl_c)
    assert run(catalog, fill(tmp_path / "card", range(10, 13))).photos == 3
    assert (catalog.counts().photos, len(catalog.history())) == (5, 2)


def test_undoing_an_import_stops_it_and_it_then_starts_over(catalog, tmp_path):
    card = fill(tmp_path / "card", range(3))
    with pytest.raises(ResightError, match="undone"):
        run(catalog, card, 2, lambda: catalog.correct().undo(catalog.history()[0].id))
    assert catalog.counts().photos == 0
    assert run(catalog, card).photos == catalog.counts().photos == 3


def test_a_source_that_is_gone_fails_with_its_cause_and_can_be_tried_again(catalog, tmp_path):
    jobs = ImportJobs(catalog.record)
    jobs.add(ImportRequest(tmp_path / "card", True), "card", "Ana")
    run_next(catalog)
    assert (jobs.all()[0].state, "no such file or folder" in jobs.all()[0].error) == (State.FAILED, True)
    fill(tmp_path / "card", [1])
    jobs.retry_failed()
    run_next(catalog)
    assert (jobs.all()[0].state, catalog.counts().photos) == (State.FINISHED, 1)


def test_time_left_leaves_out_the_wait_for_the_models(catalog, tmp_path, monkeypatch):
    jobs, clock = ImportJobs(catalog.record), iter([100, 160, 162, 164, 166])
    journal = import_journal.JobJournal(catalog.record, jobs.add(ImportRequest(tmp_path), "card", "Ana"), silent)
    monkeypatch.setattr(import_journal, "monotonic", lambda: next(clock))
    for done in range(5):
        journal.progress(READING, done, 104)
    assert (jobs.all()[0].done, jobs.all()[0].seconds_left) == (4, 200)


def test_a_request_is_stored_with_whole_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = ReadOptions(columns=(("Tag", "individual"),), detections="md.json")
    stored = ImportRequest.from_json(ImportRequest(Path("card"), True, options).to_json())
    assert (stored.source, stored.options.detections) == (tmp_path / "card", str(tmp_path / "md.json"))
    assert stored.options.columns == options.columns


def test_the_app_does_not_go_on_with_another_card_unasked(catalog, tmp_path):
    jobs = ImportJobs(catalog.record)
    with pytest.raises(KeyboardInterrupt):
        run(catalog, fill(tmp_path / "card", range(3)), 2, press_ctrl_c)
    fill(tmp_path / "card", range(10, 13))
    for state, photos in ((State.STOPPED, 2), (State.FINISHED, 5)):
        jobs.go_on(jobs.all()[0].id)
        run_next(catalog)
        assert (jobs.all()[0].state, catalog.counts().photos) == (state, photos)
