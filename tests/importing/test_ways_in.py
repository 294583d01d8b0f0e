"""The command's options and the screens."""

import time

import pytest
from streamlit.testing.v1 import AppTest

from reid_core import Catalog, ResightError
from reid_core.catalog.import_jobs import ImportJobs, ImportRequest, State
from reid_core.catalog.import_running import _lock, import_now
from reid_core.catalog.journal import READING
from reid_core.files import write_whole
from resight.workbench.parts.import_status import skipped_sheet, time_left
from resight.workbench.state import library
from resight.workbench.state.reviewing import reviewing
from tests.importing.records import add, catalog_of, jpeg, names_of


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("RESIGHT_HOME", str(tmp_path / "home"))


@pytest.fixture
def sheet(tmp_path):
    write_whole(tmp_path / "in" / "a.jpg", jpeg(1))
    write_whole(tmp_path / "in" / "sheet.csv", b"file,Beast,date\na.jpg,007,03/04/2024 10:00\n=b.jpg,7,\n")
    return tmp_path / "in" / "sheet.csv"


def catalog_screen(catalog, section):
    def script():
        from resight.workbench.screens.catalog import show

        show.__wrapped__()

    app = AppTest.from_function(script, default_timeout=120)
    app.session_state["folder"] = str(catalog.folder)
    app.session_state["section-0"] = section
    return app.run()


def again(app, section="Import"):
    """AppTest forgets which tab is open."""
    app.session_state["section-0"] = section
    assert not app.run().exception
    return app


def one(elements, label):
    return next(each for each in elements if label in each.label)


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_by_command_a_preview_and_a_question_change_nothing(resight, sheet, tmp_path):
    command = "import", sheet, "--catalog", tmp_path / "new", "--crops", "--column", "Beast=individual"
    asked = resight(*command)
    assert (asked.status, "--dates day-first or --dates month-first" in asked.err) == (2, True)
    command += "--dates", "day-first", "--shift-clock", "-1h30m"
    seen = resight(*command, "--preview")
    assert seen.status == 0
    assert "Beast=individual" in seen.out
    assert "Listed but not there:\n  =b.jpg" in seen.out
    assert not (tmp_path / "new").exists()
    assert resight(*command).status == 1
    assert [(each.individual, each.date) for each in Catalog(tmp_path / "new").animals()] == [
        ("007", "2024-04-03T08:30:00")
    ]


def test_on_screen_a_date_is_asked_a_column_mapped_and_a_clock_shifted(sheet, tmp_path):
    catalog = catalog_of(tmp_path / "catalog", {})
    jobs, app = ImportJobs(catalog.record), catalog_screen(catalog, "Import")
    app.button_group[0].set_value("A path")
    one(again(app).text_input, "Path of a folder").set_value(str(sheet))
    one(app.toggle, "Already cropped").set_value(True)
    assert not [each for each in again(app).button if each.label.startswith("Import ")]
    one(app.button, "Month first").click()
    one(again(app).selectbox, "Beast").set_value("individual")
    one(again(app).text_input, "All cameras").set_value("soon")
    assert one(again(app).button, "Import ").disabled
    one(app.text_input, "All cameras").set_value("+1d")
    with _lock(catalog):  # holds the job back
        one(again(app).button, "Import ").click()
        assert one(again(app).button, "Cancel")
        assert app.tabs  # the screen is there beside the progress
        with pytest.raises(ResightError, match="An import is under way"):
            library.opened(catalog.folder).begin("Changing", lambda _: None)
    until(lambda: not jobs.running())

    assert [(each.individual, each.date) for each in catalog.animals()] == [("007", "2024-03-05T10:00:00")]
    app = catalog_screen(catalog, "Import")
    assert app.success[0].value == "Imported 1 photo with 1 animal."
    assert skipped_sheet(jobs, jobs.all()[0]).decode("utf-8-sig").splitlines()[1].startswith("'=b.jpg,")
    one(app.button, "Dismiss").click().run()
    assert jobs.all() == []


def test_on_screen_subfolders_may_be_places_and_a_bad_column_can_be_set_aside(sheet, tmp_path):
    write_whole(tmp_path / "cards" / "Dam" / "a.jpg", jpeg(1))
    sheet.write_text("file,date\na.jpg,2024-01-01\na.jpg,in the rains\n")
    app = catalog_screen(catalog_of(tmp_path / "catalog", {}), "Import")
    app.button_group[0].set_value("A path")
    one(again(app).text_input, "Path of a folder").set_value(str(tmp_path / "cards"))
    one(again(app).selectbox, "subfolder").set_value("place")
    one(again(app).text_input, "One folder").set_value("Dam=-90m")
    assert one(again(app).text_input, "Dam").value == "-1h30m"
    assert app.dataframe[0].value.to_dict("records") == [{"file": "Dam/a.jpg", "place": "Dam"}]

    one(app.text_input, "Path of a folder").set_value(str(sheet))
    assert "in the rains" in again(app).error[0].value
    one(app.text_input, "Say what a column").set_value("date=extra")
    assert (list(again(app).error), one(app.button, "Import ").disabled) == ([], False)


def test_searching_correcting_and_reviewing_work_in_the_middle_of_an_import(tmp_path):
    for seed in range(3):
        write_whole(tmp_path / "card" / f"{seed}.jpg", jpeg(seed))
    opened = library.opened(catalog_of(tmp_path / "catalog", {10: "Known"}).folder)
    catalog, request, found = opened.catalog, ImportRequest(tmp_path / "card", True), []

    def work_meanwhile(stage, done, total):
        if (stage, done) == (READING, 3):
            add(catalog, 11, "Newcomer")
            found.extend(catalog.identify(tmp_path / "card" / "2.jpg", crops=True).animals[0].candidates)
            queue = reviewing(opened).queue
            until(lambda: any(map(queue.ready, queue.waiting())))

    assert import_now(catalog, request, request.entries(catalog.folder), "card", "Ana", work_meanwhile).photos == 3
    assert sorted(each.animal.individual for each in found) == ["Known", "Newcomer"]
    until(lambda: reviewing(opened).progress is None)


def test_the_app_takes_up_an_unfinished_import_when_it_opens_the_catalog(sheet, tmp_path):
    catalog = catalog_of(tmp_path / "catalog", {})
    jobs = ImportJobs(catalog.record)
    jobs.end(jobs.add(ImportRequest(sheet.with_name("a.jpg"), True), "a.jpg", "Ana"), State.FAILED, "No card.")
    library.opened(catalog.folder)
    until(lambda: jobs.all()[0].state == State.FINISHED)
    assert catalog.counts().animals == 1


def test_on_screen_backing_up_restoring_and_joining(tmp_path, no_gallery):
    ours, theirs = catalog_of(tmp_path / "a", {1: "Z1", 2: "Z2"}), catalog_of(tmp_path / "b", {3: "Z1", 4: "Z2"})
    app = catalog_screen(theirs, "Settings")
    one(app.button, "Back up now").click()
    again(app, "Settings")
    (backup,) = (tmp_path / "home" / "Backups").iterdir()
    one(app.text_input, "Path of a backup").set_value(str(backup))
    one(app.text_input, "Name for the restored").set_value("Again")
    one(app.button, "Restore").click().run()
    assert names_of(Catalog(app.session_state["folder"])) == names_of(theirs)
    assert app.title[0].value == "Again"

    app = catalog_screen(ours, "Import")
    app.button_group[0].set_value("Another catalog")
    one(again(app).text_input, "other catalog").set_value(str(backup))
    assert one(again(app).button, "Join").disabled
    one(app.radio, "Z2").set_value("Different")
    one(again(app).text_input, "New name").set_value("Z3")
    one(again(app).button, "Same for 1 unanswered name").click()
    one(again(app).button, "Join").click()
    again(app)
    library.opened(ours.folder).change.result()
    assert names_of(ours) == {"1.jpg": "Z1", "2.jpg": "Z2", "3.jpg": "Z1", "4.jpg": "Z3"}
    assert again(app).success[0].value == "Joined b: 2 photos and 1 new individual."
    for folder in (ours.folder, theirs.folder, tmp_path / "home" / "Again"):
        Catalog(folder).record.rows("UPDATE animals SET deleted = 1")  # leaves its worker nothing to do in later tests


@pytest.mark.parametrize(
    ("seconds", "words"), [(20, "less than a minute left"), (100, "about 2 min left"), (7190, "about 2 h 0 min left")]
)
def test_time_left_in_words(seconds, words):
    assert time_left(seconds) == words
