import shutil
import sqlite3
from contextlib import closing

import pytest

from reid_core import Catalog, Conflict, ResightError, Settings
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import open_photo
from reid_core.methods.patches import holdings, index
from reid_core.practice.herd import NAMES, draw_frame, draw_photo
from reid_core.sources import Entry


def drawn(individual, shot):
    return open_photo(to_jpeg(draw_photo(individual, shot)[0]), f"{individual}-{shot}.jpg")


def best(catalog, photo):
    return catalog.identify(photo, crops=True).animals[0].candidates[0]


def test_a_confirmed_photo_is_found_at_once_and_by_another_process(herd_catalog):
    other = Catalog(herd_catalog.folder)
    assert best(other, drawn(6, 1)).individual in NAMES[:4]
    herd_catalog.decide(herd_catalog.identify(drawn(6, 0), crops=True), 0, "007", "tester", new=True, side="L")
    for catalog in (herd_catalog, other):
        found = best(catalog, drawn(6, 1))
        assert (found.individual, found.animal.file, found.animal.side) == ("007", "6-0.jpg", "left")
    assert herd_catalog.check() == []
    assert (herd_catalog.history()[0].author, herd_catalog.history()[0].summary) == (
        "tester",
        "New individual 007 in 6-0.jpg",
    )


def test_the_first_decision_fills_an_empty_catalog(tmp_path):
    catalog = Catalog(tmp_path, Settings())
    first = catalog.identify(drawn(0, 0), crops=True)
    assert first.animals[0].candidates == []
    catalog.decide(first, 0, "A", new=True)
    assert best(catalog, drawn(0, 1)).individual == "A"


@pytest.mark.parametrize(("name", "new"), [("Nobody", False), (f" {NAMES[0].upper()} ", True), (" ", True)])
def test_a_refused_decision_changes_nothing(herd_catalog, name, new):
    before = herd_catalog.counts(), herd_catalog.history()
    with pytest.raises(ResightError, match=r"name|individual"):
        herd_catalog.decide(herd_catalog.identify(drawn(0, 5), crops=True), 0, name, new=new)
    assert (herd_catalog.counts(), herd_catalog.history()) == before


def test_two_people_naming_one_photo_get_a_conflict(herd_catalog):
    mine, theirs = (herd_catalog.identify(drawn(0, 5), crops=True) for _ in range(2))
    herd_catalog.decide(theirs, 0, NAMES[0], "first")
    with pytest.raises(Conflict, match="first changed"):
        herd_catalog.decide(mine, 0, NAMES[1], "second")


def test_each_animal_of_a_frame_is_decided_on_its_own(herd_catalog):
    result = herd_catalog.identify(open_photo(to_jpeg(draw_frame([0, 3], 4)[0]), "two.jpg"))
    names = [animal.candidates[0].individual for animal in result.animals]
    assert sorted(names) == sorted([NAMES[0], NAMES[3]])
    result = herd_catalog.decide(herd_catalog.decide(result, 1, names[1]), 0, None)
    assert [(each.recorded.individual, each.recorded.unsure) for each in result.animals] == [
        (None, True),
        (names[1], False),
    ]


def test_a_name_goes_to_one_animal_of_a_frame_and_is_flagged(herd_catalog):
    photo = open_photo(to_jpeg(draw_frame([4, 5], 0)[0]), "two.jpg")
    report = herd_catalog.import_photos([Entry("two.jpg", lambda: photo, "Pair")])
    assert (report.animals, report.flagged) == (2, ["two.jpg"])
    assert [(each.individual, bool(each.flag)) for each in herd_catalog.animals()[-2:]] == [
        ("Pair", True),
        (None, False),
    ]


def test_a_catalog_opens_where_it_is_moved(herd_catalog, tmp_path):
    archive = shutil.make_archive(tmp_path / "packed", "zip", herd_catalog.folder)
    shutil.unpack_archive(archive, tmp_path / "elsewhere é")
    moved = Catalog(tmp_path / "elsewhere é")
    assert moved.check() == []
    assert best(moved, drawn(3, 6)).individual == NAMES[3]


def truncate_data(folder):
    for path in folder.glob("gallery/*/data/*"):
        path.write_bytes(path.read_bytes()[:100])


@pytest.mark.parametrize(
    "damage",
    [lambda folder: shutil.rmtree(folder / "gallery"), lambda folder: shutil.rmtree(folder / "fits"), truncate_data],
)
def test_a_lost_gallery_is_reported_and_rebuilt(herd_catalog, damage):
    damage(herd_catalog.folder)
    assert herd_catalog.check()
    assert best(herd_catalog, drawn(1, 6)).individual == NAMES[1]
    herd_catalog.check(repair=True)
    assert Catalog(herd_catalog.folder).check() == []


def test_a_changed_original_is_reported_and_mended_by_importing_it(herd_catalog, herd_folder):
    animal = herd_catalog.animals()[0]
    herd_catalog.store.originals.path(animal.digest, animal.suffix).write_bytes(drawn(7, 7).data)
    (problem,) = herd_catalog.check()
    assert animal.file in problem
    assert herd_catalog.import_photos(herd_folder, crops=True).already_there == 8
    assert herd_catalog.check() == []


def test_a_newer_format_is_refused(herd_catalog):
    with closing(sqlite3.connect(herd_catalog.record.path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(ResightError, match="newer Resight"):
        Catalog(herd_catalog.folder)


def test_animals_past_those_held_in_memory_are_found_too(herd_catalog, monkeypatch):
    monkeypatch.setattr(holdings, "IN_MEMORY", 2)
    monkeypatch.setattr(holdings, "READ_PER_SEARCH", 2)
    monkeypatch.setattr(index, "LONGEST_TAIL", 0)
    herd_catalog.catch_up()
    herd_catalog.decide(herd_catalog.identify(drawn(6, 0), crops=True), 0, "Just confirmed", new=True)
    for individual, name in ((0, NAMES[0]), (2, NAMES[2]), (3, NAMES[3]), (6, "Just confirmed")):
        found = herd_catalog.identify(drawn(individual, 6), crops=True, method="patches").animals[0]
        assert found.candidates[0].individual == name
        assert len(herd_catalog.evidence(found, found.candidates[0]).pairs) > 20


def test_two_people_with_different_masks_do_not_record_one_animal_twice(herd_catalog):
    mine, theirs = (herd_catalog.identify(drawn(0, 5), crops) for crops in (True, False))
    herd_catalog.decide(theirs, 0, NAMES[0], "first")
    with pytest.raises(Conflict, match="first changed"):
        herd_catalog.decide(mine, 0, NAMES[1], "second")
