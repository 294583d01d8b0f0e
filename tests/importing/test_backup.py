import hashlib
import json
import threading
import tracemalloc
import zipfile

import pytest

from reid_core import Catalog, ResightError
from reid_core.catalog import edits
from reid_core.catalog.backup import restore_backup, write_backup
from reid_core.catalog.models import is_whole, model_path
from reid_core.files import write_whole
from reid_core.media.photo import open_photo
from tests.importing.records import add, catalog_of, fingerprint, jpeg, names_of


@pytest.fixture
def catalog(tmp_path):
    return catalog_of(tmp_path / "zebras", {1: "Åsa", 2: "007", 3: None})


@pytest.fixture
def backup(catalog, tmp_path):
    return write_backup(catalog.record, tmp_path / "backup.zip").path


def rewrite(path, change):
    with zipfile.ZipFile(path) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    change(members)
    with zipfile.ZipFile(path, "w") as zipped:
        for name, data in members.items():
            zipped.writestr(name, data)


def test_it_holds_the_record_the_originals_and_the_models_and_nothing_else(catalog, tmp_path):
    model_id = hashlib.sha256(b"weights").hexdigest()[:16]
    write_whole(model_path(catalog.folder, model_id), b"weights")
    with catalog.record.action("Trained", "tester") as action:
        action.insert("models", name="catla", file=model_id, validation="", score=1, untrained_score=0)
    catalog.correct().delete_photo(1)
    for stray in ("writer.lock", "token.txt", "uploads/1/0"):
        write_whole(catalog.folder / stray, b"secret")

    report = write_backup(catalog.record, tmp_path)
    restore_backup(report.path, tmp_path / "again")

    assert (report.photos, report.failures) == (2, [])
    assert sorted(path.name for path in (tmp_path / "again").iterdir()) == ["models", "photos", "record.sqlite"]
    again = Catalog(tmp_path / "again")
    assert (again.animals(), again.history()) == (catalog.animals(), catalog.history())
    assert is_whole(again.folder, model_id)
    again.correct().undo(again.history()[0].id)
    assert again.store.photo(again.animal(1)).data == jpeg(1)


def test_a_backup_made_during_writing_is_whole(catalog, tmp_path):
    stop = threading.Event()

    def write():
        seed = 10
        while not stop.is_set():
            add(catalog, seed := seed + 1, f"Z{seed}")

    (writer := threading.Thread(target=write)).start()
    try:
        with catalog.record.action("Unfinished", "tester") as action:
            edits.set_labels(action, 3, {"individual": "Not yet"})
            write_backup(catalog.record, tmp_path / "0.zip")
        for number in (1, 2):
            add(catalog, 100_000 + number)
            assert write_backup(catalog.record, tmp_path / f"{number}.zip").failures == []
    finally:
        stop.set()
        writer.join()
    for number in range(3):
        restore_backup(tmp_path / f"{number}.zip", tmp_path / str(number))
        again = Catalog(tmp_path / str(number))
        assert names_of(again)["3.jpg"] == ("Not yet" if number else None)
        assert again.counts().photos == again.counts().animals
        assert all(again.store.photo(animal).digest == animal.digest for animal in again.animals())


def test_neither_way_holds_the_photos_in_memory(catalog, tmp_path):
    with catalog.record.action("Added", "tester") as action:
        for seed in range(10, 30):
            catalog.store.originals.keep(photo := open_photo(jpeg(seed) + bytes(1_000_000), "large.jpg"))
            edits.add_photo(action, photo)
    tracemalloc.start()
    restore_backup(write_backup(catalog.record, tmp_path / "b.zip").path, tmp_path / "again")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4_000_000 < 20_000_000 < (tmp_path / "b.zip").stat().st_size


def test_nothing_is_overwritten(catalog, backup, tmp_path):
    (tmp_path / "thesis.zip").write_text("mine")
    before = fingerprint(tmp_path)
    for taken in (catalog.folder, backup):
        with pytest.raises(ResightError, match="overwrites nothing"):
            restore_backup(backup, taken)
    with pytest.raises(ResightError, match="not an earlier backup"):
        write_backup(catalog.record, tmp_path / "thesis.zip")
    with pytest.raises(ResightError, match="inside the catalog"):
        write_backup(catalog.record, catalog.record.path)
    assert fingerprint(tmp_path) == before


def flip_a_photos_byte(path):
    data = bytearray(path.read_bytes())
    data[data.index(jpeg(2)) + 700] ^= 1
    path.write_bytes(data)


def with_member(name, data=b"x"):
    return lambda path: rewrite(path, lambda members: members.update({name: data}))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.unlink(), "no such file"),
        (lambda path: path.write_bytes(path.read_bytes()[:-500]), "is damaged"),
        (flip_a_photos_byte, "is damaged"),
        (with_member("record.sqlite", b"no database" * 100), "is damaged"),
        (with_member("backup.json", b"[]"), "is damaged"),
        (with_member("backup.json", json.dumps({"format": 999}).encode()), "newer Resight"),
        (lambda path: rewrite(path, lambda members: members.pop("backup.json")), "not a Resight backup"),
        (lambda path: rewrite(path, lambda members: members.pop(list(members)[1])), "it has lost photos/"),
        (with_member("../outside.txt"), "is refused"),
        (with_member("photos/../../outside.txt"), "is refused"),
        (with_member("..\\outside.txt"), "is refused"),
    ],
)
def test_a_damaged_backup_is_refused_and_leaves_nothing(backup, tmp_path, damage, message):
    damage(backup)
    with pytest.raises(ResightError, match=message) as raised:
        restore_backup(backup, tmp_path / "place" / "again")
    assert str(backup) in str(raised.value)
    assert list(tmp_path.glob("place/*")) == []


def test_a_damaged_original_is_named_and_the_rest_is_backed_up(resight, catalog, tmp_path):
    catalog.store.originals.path(catalog.animal(2).digest, ".jpg").write_bytes(b"rot")
    ran = resight("backup", "--catalog", catalog.folder, "--out", tmp_path / "b.zip")
    assert (ran.status, ran.out) == (1, f"{tmp_path / 'b.zip'}\n")
    assert "2.jpg: the catalog's copy is damaged" in ran.err
    restore_backup(tmp_path / "b.zip", tmp_path / "again")
    assert len(list(tmp_path.glob("again/photos/*/*"))) == 2


def test_a_team_member_cannot_restore_a_backup_that_names_a_model_outside_the_root(catalog, backup, tmp_path):
    restore_backup(backup, (root := tmp_path / "root") / "plain", within=root)
    catalog.record.rows("UPDATE settings SET model = ?", str(tmp_path / "private"))
    with pytest.raises(ResightError, match="private, which is outside"):
        restore_backup(write_backup(catalog.record, backup).path, root / "other", within=root)
    assert [each.name for each in root.iterdir()] == ["plain"]
