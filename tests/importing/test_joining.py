import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from reid_core import ResightError
from reid_core.catalog.backup import write_backup
from reid_core.catalog.clashes import UnansweredClashes
from reid_core.catalog.schema import MIGRATIONS
from reid_core.geometry import Box, Trace
from tests.importing.records import RIGHT, add, catalog_of, fingerprint, names_of, region

pytestmark = pytest.mark.usefixtures("no_gallery")


@pytest.fixture
def ours(tmp_path):
    return catalog_of(tmp_path / "north", {1: "Z1", 2: "Z2", 3: "007"})


@pytest.fixture
def theirs(tmp_path):
    return catalog_of(tmp_path / "south", {1: "z1", 4: "z1", 5: "Z2", 6: "7"})


@pytest.mark.parametrize("as_backup", [False, True])
def test_joining_is_one_action_that_doubles_nothing_and_leaves_the_other_alone(ours, theirs, tmp_path, as_backup):
    other = write_backup(theirs.record, tmp_path / "b.zip").path if as_backup else theirs.folder
    before, untouched, answers = names_of(ours), fingerprint(theirs.folder), {"Z1": None, "Z2": "Z2 south"}
    joined = before | {"4.jpg": "Z1", "5.jpg": "Z2 south", "6.jpg": "7"}

    report = ours.join(other, answers, "Ana")

    assert (report.photos, report.animals, report.individuals, report.already_there) == (3, 3, 2, 1)
    assert names_of(ours) == joined
    assert all(ours.store.photo(animal).digest == animal.digest for animal in ours.animals())
    assert fingerprint(theirs.folder) == untouched
    event, revision = ours.history()[0], ours.record.revision
    assert (event.summary, event.author, len(ours.history())) == ("Joined the catalog south", "Ana", 4)
    assert ours.join(other, answers | {"7": None}).already_there == 4
    assert ours.record.revision == revision

    ours.correct().undo(event.id)
    assert (names_of(ours), len(ours.individuals())) == (before, 3)
    ours.join(other, answers)
    assert names_of(ours) == joined


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"Z1": None}, "1 name.* need an answer"),
        ({"Z1": None, "Z2": "007"}, "007 is taken"),
        ({"Z1": None, "Z2": "7"}, "7 is taken"),
        ({"Z1": None, "Z2": "z2 "}, "z2 is taken"),
        ({"Z1": "New", "Z2": "new"}, "new is taken"),
        ({"Z1": None, "Z2": " "}, "needs a name"),
        ({"Z1": None, "Z2": None, "Z9": None}, "Z9 is not a name that both"),
    ],
)
def test_answers_that_would_mix_two_animals_up_change_nothing(ours, theirs, answers, message):
    before = fingerprint(ours.folder)
    with pytest.raises(ResightError, match=message):
        ours.join(theirs.folder, answers)
    assert fingerprint(ours.folder) == before


def test_a_former_name_clashes_too(ours, theirs):
    ours.correct().rename("Z2", "Bold")
    with pytest.raises(UnansweredClashes) as raised:
        ours.join(theirs.folder)
    assert list(map(str, raised.value.clashes)) == [
        "z1: 1 photo(s) here; 2 there; 1 in both",
        "Z2: 1 photo(s) here, called Bold; 1 there; 0 in both",
    ]


def test_masks_traces_labels_grades_and_rejections_come_along(tmp_path):
    ours, theirs = catalog_of(tmp_path / "a", {1: "A"}), catalog_of(tmp_path / "b", {})
    labels = {"side": "left", "place": "Ford", "quality": 3, "distinctiveness": 1, "extra": {"observer": "Zoë"}}
    points = np.array([[3, 3], [9, 18]], np.float32)
    traced = replace(region(by_person=True), trace=Trace(points, points))
    first, second = add(theirs, 2, "Old", traced, sex="F", **labels), add(theirs, 2, None, region(RIGHT))
    theirs.correct().rename("Old", "New")
    with theirs.record.action("Reviewed", "tester") as action:
        action.update("animals", second.id, unidentifiable=1)
        action.insert("judgements", first_id=first.id, second_id=second.id, verdict="different")
        action.update("photos", first.photo_id, latitude=-1.5, longitude=36.5)

    ours.join(theirs.folder)

    ids = {"id": 0, "version": 0, "photo_id": 0, "mask_id": 0, "individual_id": 0}
    assert [replace(each, **ids) for each in ours.animals()[1:]] == [replace(each, **ids) for each in theirs.animals()]
    assert ours.store.region(ours.animal(2)).trace.points.tolist() == [[3, 3], [9, 18]]
    assert ours.individuals("New")[0].former_names == ("Old",)
    assert [tuple(row) for row in ours.record.rows("SELECT first_id, second_id FROM judgements")] == [(2, 3)]
    assert ours.record.value("SELECT latitude FROM photos WHERE id = 2") == -1.5


def test_in_a_shared_photo_blanks_are_filled_and_disagreements_flagged(tmp_path):
    ours, theirs = catalog_of(tmp_path / "a", {1: None, 2: "A"}), catalog_of(tmp_path / "b", {2: "C"})
    ours.correct().set_labels(ours.animal(1), side="left")
    ours.correct().delete_animal(add(ours, 2, None, region(RIGHT)))
    add(theirs, 1, "B", region(Box(3, 2, 20, 20), by_person=True), side="right", quality=2)
    add(theirs, 2, "No animal", region(RIGHT))

    report = ours.join(theirs.folder)

    filled, disputed = ours.animals()
    assert (filled.individual, filled.side, filled.quality, filled.box) == ("B", "left", 2, Box(3, 2, 20, 20))
    assert (disputed.individual, disputed.flag) == ("A", "The catalog b calls this animal C.")
    assert (report.disagreements, report.photos, report.animals) == (["2.jpg: here A, there C"], 0, 0)


def test_an_older_catalog_is_read_without_being_upgraded(ours, tmp_path):
    newer, older = catalog_of(tmp_path / "newer", {8: "Eight"}), tmp_path / "older"
    older.mkdir()
    (newer.folder / "photos").rename(older / "photos")
    with closing(sqlite3.connect(older / "record.sqlite")) as record:
        record.executescript(f"PRAGMA journal_mode = WAL; {MIGRATIONS[0]} PRAGMA user_version = 1;")
        for table in ("settings", "photos", "masks", "individuals", "animals"):
            columns = [row[1] for row in record.execute(f"PRAGMA table_info({table})")]
            (row,) = newer.record.rows(f"SELECT {', '.join(columns)} FROM {table}")
            record.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", tuple(row))
        record.commit()
    before = fingerprint(older), sorted(older.iterdir())
    ours.join(older)
    assert names_of(ours)["8.jpg"] == "Eight"
    assert (fingerprint(older), sorted(older.iterdir())) == before


def test_the_command_stops_with_the_list_and_names_a_lost_photo(resight, ours, theirs):
    command = "join", theirs.folder, "--catalog", ours.folder
    ran = resight(*command, "--same", "z1")
    assert (ran.status, ran.out, ours.counts().photos) == (2, "Z2: 1 photo(s) here; 1 there; 0 in both\n", 3)
    assert resight(*command, "--preview", "--rest", "same").status == 0
    assert "two answers" in resight(*command, "--same", "Z1", "--different", "z1", "X").err
    assert "this very catalog" in resight("join", ours.folder, "--catalog", ours.folder).err
    assert "not a Resight catalog" in resight("join", ours.folder.parent, "--catalog", ours.folder).err

    lost = theirs.animals("7")[0]
    theirs.store.originals.path(lost.digest, lost.suffix).unlink()
    ran = resight(*command, "--same", "Z1", "--rest", "different")
    assert ran.status == 1
    assert "Failed: 6.jpg: there is no such file" in ran.err
    assert [each.name for each in ours.individuals()] == ["007", "Z1", "Z2", "Z2 (south)"]


def test_a_name_that_the_other_catalog_has_changed_still_clashes(tmp_path):
    ours, theirs = catalog_of(tmp_path / "ours", {1: "Z12"}), catalog_of(tmp_path / "theirs", {2: "Z12"})
    theirs.correct().rename("Z12", "Bob")
    with pytest.raises(ResightError, match="need an answer"):
        ours.join(theirs.folder)
    ours.join(theirs.folder, {"Bob": None})
    assert names_of(ours) == {"1.jpg": "Z12", "2.jpg": "Z12"}


def test_a_shared_photo_gains_their_coordinates(ours, theirs):
    theirs.record.rows("UPDATE photos SET latitude = -1.5, longitude = 36.25")
    ours.join(theirs.folder, {"Z1": None, "Z2": None})
    assert tuple(ours.record.rows("SELECT latitude, longitude FROM photos WHERE file = '1.jpg'")[0]) == (-1.5, 36.25)
