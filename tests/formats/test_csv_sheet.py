import csv
import io
from dataclasses import replace

import pytest

from annotations.formats import export_to
from annotations.formats.csv_sheet import export_csv
from annotations.formats.locations import REMOVED, is_location_column, without_coordinates
from reid_core import Catalog, ResightError, Settings


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.fixture
def exported(season, monkeypatch):
    """The row of one animal with the given labels."""
    animal = season.see("Z1")

    def export(locations=False, **labels):
        monkeypatch.setattr(season.catalog, "animals", lambda: [replace(animal, **labels)])
        return rows_of(export_csv(season.catalog, locations))[0]

    return export


def test_one_row_for_each_animal(herd_catalog):
    data = export_csv(herd_catalog)
    assert data.startswith(
        b"\xef\xbb\xbffile,individual,side,encounter,date,species,sex,notes,box_x,box_y,box_width,box_height\r\n"
    )
    assert [(row["file"], row["individual"], int(row["box_width"])) for row in rows_of(data)] == [
        (animal.file, animal.individual, animal.box.width) for animal in herd_catalog.animals()
    ]


def test_an_empty_catalog_gives_its_headings(tmp_path):
    assert export_csv(Catalog(tmp_path, create_with=Settings())).count(b"\n") == 1


def test_text_stays_text(exported):
    for name in ("007", "NA", "1E5", "Åsa 斑马", 'Big "Jo", jr', "two\nlines", "-1.5"):
        assert exported(individual=name)["individual"] == name
    for formula in ("=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "'=1+1"):
        row = exported(notes=formula, extra={formula: formula})
        assert row["notes"] == row[f"'{formula}"] == f"'{formula}"


def test_locations_leave_only_when_asked_for(exported):
    labels = {"place": "North pan", "notes": "calf at -1.2921, 36.8219", "extra": {"Lat": "-1.29", "observer": "A"}}
    row = exported(**labels)
    assert not {"place", "Lat"} & set(row)
    assert (row["notes"], row["observer"]) == (f"calf at {REMOVED}", "A")
    row = exported(locations=True, **labels)
    assert (row["place"], row["notes"], row["Lat"]) == ("North pan", labels["notes"], "-1.29")


def test_a_kept_column_fills_a_blank_label_and_overwrites_none(exported):
    row = exported(notes="limps", extra={"Sex": "F", "notes": "scar", "Place": "North pan"})
    assert (row["sex"], row["notes"], row["notes (imported)"]) == ("F", "limps", "scar")
    assert "North pan" not in row.values()


@pytest.mark.parametrize(
    "heading",
    [
        "latitude",
        "LON",
        "decimalLatitude",
        "GPS",
        "GPSLongitude",
        "utm_e",
        "UTM37",
        "Easting",
        "lat_dd",
        "X",
        "East",
        "N",
        "E (m)",
        "StationID",
    ],
)
def test_location_columns(heading):
    assert is_location_column(heading)


@pytest.mark.parametrize(
    "heading", ["sex", "lateral", "population", "colony", "lactating", "coordinator", "box", "n photos"]
)
def test_other_columns(heading):
    assert not is_location_column(heading)


@pytest.mark.parametrize("text", ["1.2921S 36.8219E", "lat 1.292, lon 36.821", "1°17'31\"S", "37M 257634 9857079"])
def test_coordinates_in_text(text):
    assert not any(map(str.isdigit, without_coordinates(text)))


@pytest.mark.parametrize("text", ["2021-03-04T10:11:12", "1.5, 2.25 m", "31°C", "04.03.2021 05.03.2021"])
def test_other_numbers_in_text(text):
    assert without_coordinates(text) == text


def test_the_store_is_never_written_over(herd_catalog):
    original = next((herd_catalog.folder / "photos").rglob("*.jpg"))
    for path in (
        original,
        "record.sqlite",
        "record.sqlite-wal",
        "writer.lock",
        "fits/../record.sqlite",
        "gallery",
        ".",
    ):
        with pytest.raises(ResightError):
            export_to(herd_catalog, "csv", herd_catalog.folder / path)
    export_to(herd_catalog, "csv", herd_catalog.folder / "animals.csv")
    assert herd_catalog.check() == []
