"""What may leave in an export, and where it may be written."""

import io
import zipfile

import numpy as np
import pytest

from annotations.formats import FORMATS, export_to
from reid_core import ResightError
from reid_core.media.photo import read_photo
from resight.cli import main

NEED_COORDINATES = ("secr", "camtrap-dp")


def unpacked(data):
    if not data.startswith(b"PK"):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"".join(unpacked(archive.read(name)) for name in archive.namelist())


@pytest.mark.parametrize("name", FORMATS)
def test_no_precise_location_leaves_unasked(survey, tmp_path, name):
    path = tmp_path / f"a{'.zip' if FORMATS[name].several else FORMATS[name].suffix}"
    for locations in ("rounded",) if name in NEED_COORDINATES else ("rounded", None):
        report = export_to(survey, name, path, locations, time_zone="UTC")
        content = unpacked(path.read_bytes())
        assert [word for word in (b"1.292", b"36.82", b"North pan") if word in content] == []
        assert report.animals + sum(report.left_out.values()) == 8
    assert name in NEED_COORDINATES or b"36.8" not in content


@pytest.mark.parametrize("locations", [None, True])
@pytest.mark.parametrize("name", NEED_COORDINATES)
def test_a_format_that_needs_coordinates_says_so(survey, tmp_path, name, locations):
    with pytest.raises(ResightError, match="needs coordinates"):
        export_to(survey, name, tmp_path / "out", locations, time_zone="UTC")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("zone", [None, "Mars/Olympus", "../x", "Europe", "+25"])
def test_a_time_zone_is_never_guessed(survey, tmp_path, zone):
    with pytest.raises(ResightError, match="time zone"):
        export_to(survey, "camtrap-dp", tmp_path / "out", "exact", time_zone=zone)


def test_photos_leave_upright_and_without_gps(season, tmp_path):
    gps, hidden = (-1.25, 36.5), b"<exif:GPSLatitude>"
    photos = [
        season.photo(gps, xmp=hidden, comment=hidden, trailer=hidden),
        season.photo(gps, progressive=True, restart_marker_blocks=1),
        season.photo(gps, kind="PNG"),
        season.photo(gps, orientation=6),
        season.photo(gps, kind="WEBP"),
    ]
    for photo in photos:
        season.see("A", photo=photo)
    export_to(season.catalog, "coco", tmp_path / "rounded", "rounded")
    for at, (photo, path) in enumerate(zip(photos, sorted((tmp_path / "rounded/images").iterdir()), strict=True)):
        left = read_photo(path)
        assert (photo.location, left.location, hidden in left.data) == (gps, None, False)
        assert left.taken == (None if left.suffix == ".png" else "2024-03-01T08:00:05")
        assert np.abs(left.pixels() - photo.pixels().astype(int)).mean() <= (0 if at < 3 else 4)
    export_to(season.catalog, "coco", tmp_path / "exact", "exact")
    assert (tmp_path / "exact/images/IMG_1.jpg").read_bytes() == photos[0].data


def test_photos_get_safe_names_of_their_own(season, tmp_path):
    for file in ("a/Åsa 1.jpg", "b\\åsa 1.JPG", "../../con.jpg", "斑马.jpg"):
        season.see("A", photo=season.photo(file=file))
    export_to(season.catalog, "coco", tmp_path / "coco")
    names = {path.name for path in (tmp_path / "coco/images").iterdir()}
    assert names == {"Asa_1.jpg", "asa_1-2.jpg", "photo_con.jpg", "photo.jpg"}


def test_a_folders_other_files_are_left_alone(survey, tmp_path):
    (folder := tmp_path / "results").mkdir()
    (folder / "thesis.txt").write_text("mine")
    export_to(survey, "darwin-core", folder)
    (folder / "eml.xml").write_text("edited")
    with pytest.raises(ResightError, match="already holds eml"):
        export_to(survey, "darwin-core", folder)
    with pytest.raises(ResightError, match="is a file"):
        export_to(survey, "darwin-core", folder / "thesis.txt")
    with pytest.raises(ResightError, match="catalog's own files"):
        export_to(survey, "darwin-core", survey.folder / "photos")
    assert sorted(path.name for path in folder.iterdir()) == ["eml.xml", "meta.xml", "occurrence.csv", "thesis.txt"]
    assert (folder / "thesis.txt").read_text() + (folder / "eml.xml").read_text() == "mineedited"


def test_a_damaged_photo_leaves_no_half_export_and_a_lost_one_is_counted(survey, tmp_path):
    last = survey.animals()[-1]
    (original := survey.store.originals.path(last.digest, last.suffix)).write_bytes(original.read_bytes()[:-40])
    for name in ("yolo", "yolo.zip"):
        with pytest.raises(ResightError, match=r"IMG_8\.jpg"):
            export_to(survey, "yolo", tmp_path / name)
    assert list(tmp_path.iterdir()) == [survey.folder]
    original.unlink()
    assert export_to(survey, "yolo", tmp_path / "yolo").left_out == {"its photo is lost": 1}


def test_the_command(survey, tmp_path, capsys):
    def run(*options):
        status = main(["export", "--catalog", str(survey.folder), "--out", str(tmp_path / "out"), *options])
        printed = capsys.readouterr()
        assert not printed.out
        return status, printed.err

    status, said = run("--format", "mark", "--occasion", "month", "--side", "left")
    assert (
        status == 0 and "Wrote 5 animals of 4 individuals" in said and "Left out 1 animal: not the left side." in said
    )
    assert run("--format", "mark", "--occasion", "fortnight")[0] == 2
    for options, place, position in (
        ([], False, False),
        (["--locations"], True, False),
        (["--locations", "exact"], True, True),
    ):
        run("--format", "csv", *options)
        text = (tmp_path / "out").read_text("utf-8")
        assert ("North pan" in text, "-1.3021" in text) == (place, position)
    assert main(["export", "--help"]) == 0
    listed = "".join(capsys.readouterr().out.split())
    assert all(name in listed for name in FORMATS)
