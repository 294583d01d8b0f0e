import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from reid_core.errors import BadFile, ResightError
from reid_core.media import files as media_files
from reid_core.media.encode import to_png
from reid_core.sources import entries_from_uploads, photos_under, read_source

PHOTO, OTHER = (to_png(np.zeros((8, width), np.uint8)) for width in (8, 9))


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


def written(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def outcome(entry):
    """The photo's width, or why it cannot be read."""
    try:
        photo = entry.load()
    except BadFile as error:
        assert error.file == entry.file
        return error.cause
    assert photo.name == entry.file
    return photo.width


@pytest.fixture
def read(tmp_path):
    return {
        "folder": lambda files: read_source(written(tmp_path, files)),
        "zip": lambda files: read_source(written(tmp_path, {"a.zip": zipped(files)}) / "a.zip"),
        "upload": lambda files: entries_from_uploads(list(files.items())),
        "uploaded zip": lambda files: entries_from_uploads([("a.zip", zipped(files))]),
        "table": lambda files: read_source(written(tmp_path, files) / "herd/list.csv"),
    }


@pytest.mark.parametrize("kind", ["folder", "zip", "upload", "uploaded zip"])
def test_folders_name_individuals_and_sides(read, kind):
    clutter = dict.fromkeys(["Thumbs.db", "007/._a.JPG", "007/a.xmp", "__MACOSX/x/a.jpg", "notes.txt"], b"\xff")
    photos = {"z.png": PHOTO, "007/a.JPG": PHOTO, "Zoë/2020/Left/a.JPG": OTHER, "007/b.jpg": b"", "007/c.cr2": b"II"}
    assert [(entry.file, entry.individual, entry.side, outcome(entry)) for entry in read[kind](photos | clutter)] == [
        ("007/a.JPG", "007", None, 8),
        ("007/b.jpg", "007", None, "the file is empty"),
        ("007/c.cr2", "007", None, "CR2 images are not supported; save it as JPEG, PNG, TIFF, WebP or HEIC"),
        ("Zoë/2020/Left/a.JPG", "Zoë", "left", 9),
        ("z.png", None, None, 8),
    ]


@pytest.mark.parametrize(
    ("kind", "names", "individuals"),
    [
        ("zip", ["herd/Z1/a.jpg", "herd/Z2/a.jpg", "herd/a.jpg"], ["Z1", "Z2", None]),
        ("zip", ["Z1/a.jpg", "Z1/left/a.jpg"], ["Z1", "Z1"]),
        ("upload", ["herd\\Z1\\a.jpg"], ["Z1"]),
        ("folder", ["Z1/2020/a.jpg"], ["Z1"]),
    ],
)
def test_a_wrapping_folder(read, kind, names, individuals):
    assert [entry.individual for entry in read[kind](dict.fromkeys(names, PHOTO))] == individuals


@pytest.mark.parametrize("kind", ["table", "zip", "upload", "uploaded zip"])
def test_paths_are_relative_to_the_table(read, kind):
    table = b"file,individual\nimages\\a.png,Z1\n./b.png,Z2\ngone.png,Z3\n"
    *found, gone = read[kind]({"herd/list.csv": table, "herd/images/a.png": PHOTO, "herd/b.png": OTHER})
    assert [(entry.file, entry.individual, outcome(entry)) for entry in found] == [
        ("images/a.png", "Z1", 8),
        ("./b.png", "Z2", 9),
    ]
    with pytest.raises(BadFile, match=r"gone\.png"):
        gone.load()


def test_loose_uploads_match_a_table_only_by_a_unique_name(read):
    entries = read["upload"]({"t.csv": b"file\nx/a.png\nx/b.png\ny/b.png\n", "a.png": PHOTO, "b.png": OTHER})
    assert list(map(outcome, entries)) == [8, *["t.csv lists this photo, but it did not come with the table"] * 2]


def test_an_uploaded_table_may_list_a_zips_photos(read):
    (entry,) = read["upload"]({"t.csv": b"file,individual\nx/a.png,Z1\n", "a.zip": zipped({"x/a.png": PHOTO})})
    assert (entry.individual, outcome(entry)) == ("Z1", 8)


def test_namesakes_and_a_bad_zip_in_one_upload():
    entries = entries_from_uploads([("a.png", PHOTO), ("b.zip", b"no"), ("a.png", OTHER)])
    assert list(map(outcome, entries)) == [8, 9, "this is not a ZIP, or it is truncated or damaged"]


def test_bad_members_fail_alone(monkeypatch):
    monkeypatch.setattr(media_files, "MAX_FILE_BYTES", 1000)
    data = bytearray(zipped({"a.png": PHOTO, "b.png": OTHER, "c.png": bytes(1001), "d.png": PHOTO}))
    data[data.index(b"PK\1\2") + 8] |= 1  # the first member's "encrypted" flag
    data[data.index(OTHER) + 20] ^= 1
    with ThreadPoolExecutor(2) as pool:
        locked, damaged, large, good = pool.map(outcome, entries_from_uploads([("a.zip", bytes(data))]))
    assert ("encrypted" in locked, "damaged" in damaged, "limit" in large, good) == (True, True, True, 8)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("gone", "no such file"), ("bare", "holds no photo"), ("a.zip", "not a ZIP"), ("a.xls", "CSV UTF-8")],
)
def test_unusable_sources(tmp_path, name, cause):
    written(tmp_path, dict.fromkeys(["bare/notes.txt", "a.zip", "a.xls"], b"text"))
    with pytest.raises(ResightError, match=f"{name}: .*{cause}"):
        read_source(tmp_path / name)


def test_one_photo_and_photos_under(tmp_path):
    written(tmp_path, dict.fromkeys(["b.png", "a/c.png", ".cache/d.png"], PHOTO))
    assert photos_under(tmp_path) == [tmp_path / "a/c.png", tmp_path / "b.png"]
    assert [(entry.file, outcome(entry)) for entry in read_source(tmp_path / "b.png")] == [("b.png", 8)]
