import csv
import math
import re
from datetime import datetime
from urllib.parse import unquote_plus

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotations.formats import export_to
from annotations.formats.histories import as_word
from reid_core import ResightError
from reid_core.catalog.sightings import companions
from reid_core.geometry import Box, Origin, Region


@pytest.fixture
def histories(tmp_path):
    """By name, as MARK would read them, and the report."""

    def export(catalog, **choices):
        report = export_to(catalog, "mark", tmp_path / "a.inp", **choices)
        text = (tmp_path / "a.inp").read_text("utf-8")
        assert re.fullmatch(r"(\s*[01]+ 1;)+\s*", re.sub(r"/\*.*?\*/", "", text))
        return {unquote_plus(name): seen for name, seen in re.findall(r"/\* (\S+) \*/ ([01]+) 1;", text)}, report

    return export


def table(path, **options):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream, **options))


def test_mark_keeps_empty_occasions_and_says_what_each_is(survey, histories, tmp_path):
    seen, report = histories(survey)
    assert seen == {"7": "1000", "007": "1001", "=1+1": "0010", "Åsa */ Jo; jr": "0001"}
    assert report.left_out == {"no name": 1, "no date": 1}
    assert "/* Occasion 2: 2024-03-02 to 2024-03-02 */" in (tmp_path / "a.inp").read_text("utf-8")
    assert "4 occasions, one for each day from 2024-03-01 to 2024-03-04. No one was seen in 1 of them." in report.notes


def test_rmark(survey, tmp_path):
    export_to(survey, "rmark", tmp_path / "a.txt", occasion="week")
    assert table(tmp_path / "a.txt", delimiter="\t") == [
        ["ch", "individual", "sex"],
        ["11", "007", "female"],
        ["10", "7", "unknown"],
        ["10", "%3D1%2B1", "unknown"],
        ["01", "Åsa+%2A%2F+Jo%3B+jr", "unknown"],
    ]


@settings(max_examples=40)
@given(st.text(min_size=1) | st.sampled_from(["NA", "NONE", "a b", "a+b", "a%20b", "*/", "-1", "#1", "O'Neil"]))
def test_a_name_becomes_one_safe_word_that_can_be_decoded(name):
    word = as_word(name)
    assert unquote_plus(word) == name
    assert word not in ("NA", "NONE") and not re.search(r"""[\s,;*/#'"]""", word)


@pytest.mark.parametrize(
    ("occasion", "expected"), [("week", "1100000001"), ("month", "1101"), ("year", "11"), ("day", f"11{'0' * 59}1")]
)
def test_calendar_occasions(season, histories, occasion, expected):
    for date in ("2023-12-31T23:59:59", "2024-01-01", "2024-03-01T00:30:00+03:00"):
        season.see("A", date)
    assert histories(season.catalog, occasion=occasion)[0] == {"A": expected}


def test_a_wrong_clock_is_named(season, histories):
    season.see("A", "1970-01-01")
    season.see("A", "2024-01-01")
    with pytest.raises(ResightError, match=r"1970-01-01 \(IMG_1.jpg\)"):
        histories(season.catalog)


def test_a_table_of_date_ranges(survey, histories, tmp_path):
    ranges = tmp_path / "ranges.csv"
    ranges.write_text("Surveys\n\nName;From;To\nWet */;04.03.2024;15.03.2024\nSécher;20.02.2024;01.03.2024\n", "cp1252")
    seen, report = histories(survey, occasion=ranges)
    assert seen == {"7": "10", "007": "11", "Åsa */ Jo; jr": "01"}
    assert (report.left_out["outside every occasion"], report.individuals_left_out) == (1, 1)
    assert "1 is 2024-02-20 to 2024-03-01 (Sécher); 2 is 2024-03-04 to 2024-03-15 (Wet */)" in report.notes[0]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("start,end\n2024-03-01,2024-03-05\n2024-03-05,2024-03-09\n", "overlap"),
        ("start,end\n2024-03-05,2024-03-01\n", "ends before it starts"),
        ("start,end\n2024-03-05,\n", "line 2"),
        ("start,end\n01/03/2024,04/03/2024\n", "--dates day-first"),
        ("start,end\n", "no date range"),
        ("a,b\n1,2\n", "start"),
    ],
)
def test_a_bad_table_of_ranges(season, histories, tmp_path, text, problem):
    (tmp_path / "ranges.csv").write_text(text)
    with pytest.raises(ResightError, match=problem):
        histories(season.catalog, occasion=tmp_path / "ranges.csv")


@pytest.fixture
def flanks(season):
    for name, side, day in [
        *(("Both", "left", 1), ("Both", "right", 2)),
        *(("L1", "left", 1), ("L1", None, 3), ("L2", "left", 2), ("R", "right", 3), ("Unknown", None, 1)),
    ]:
        season.see(name, f"2024-03-0{day}", side=side)
    return season.catalog


def test_unlinked_flanks_are_never_both_counted(flanks, histories):
    seen, report = histories(flanks)
    assert seen == {"Both": "100", "L1": "101", "L2": "010"}
    assert (list(report.left_out.values()), report.individuals_left_out) == ([1, 2], 2)
    assert "only the left side is used" in report.notes[0]
    assert histories(flanks, side="right")[0] == {"Both": "10", "R": "01"}
    seen, report = histories(flanks, side="any")
    assert len(seen) == 5 and "can inflate" in report.notes[0]


@pytest.mark.parametrize("profile", ["fin", "face"])
def test_fins_and_faces_have_no_flanks(flanks, histories, profile):
    flanks.record.rows("UPDATE settings SET profile = ?", profile)
    assert len(histories(flanks)[0]) == 5


def test_all_sides_count_where_no_one_can_be_two(flanks, histories):
    for name in ("R", "Unknown"):
        flanks.correct().delete_animal(flanks.animals(name)[0])
    assert histories(flanks)[0] == {"Both": "110", "L1": "101", "L2": "010"}


def test_without_sides_all_count_with_a_warning(season, histories):
    season.see("A"), season.see("B")
    seen, report = histories(season.catalog)
    assert len(seen) == 2 and "could count as two" in report.notes[0]


def test_a_few_recorded_sides_do_not_decide_for_a_catalog_without_them(season, histories):
    for name, side in zip("ABCDEFGHIJKLM", ["left", "left", "right", *[None] * 10], strict=True):
        season.see(name, side=side)
    seen, report = histories(season.catalog)
    assert "".join(seen) == "ABDEFGHIJKLM"
    assert "for 10 individuals" in report.notes[0] and "right side only" in report.omissions[0]


def test_a_common_name_is_not_passed_off_as_a_scientific_one(season, tmp_path):
    season.see("A", species="plains zebra")
    assert "seem not to be: plains zebra" in " ".join(export_to(season.catalog, "darwin-core", tmp_path / "dwc").notes)


def test_a_missed_animal_is_seen_when_and_where_the_others_of_its_photo_are(season):
    first = season.see("A", "2020-01-01", place="Dam", encounter="e1", side="left")
    region = Region(Box(44, 4, 16, 16), np.ones((16, 16), bool), Origin.PERSON)
    added = season.catalog.correct().add_animal(first.photo_id, region)
    assert (added.date, added.place, added.encounter, added.side) == ("2020-01-01", "Dam", "e1", None)


def test_grades(season, histories):
    season.see("A", "2024-03-01", quality=3, distinctiveness=3)
    season.see("A", "2024-03-02", quality=2)
    season.see("A", "2024-03-03", quality=1)
    season.see("A", "2024-03-04")
    season.see("B", quality=3, distinctiveness=1)
    season.see("C", quality=3)
    seen, report = histories(season.catalog, min_quality=2, min_distinctiveness=2)
    assert seen == {"A": "11"}
    reasons = ("quality not graded", "quality below 2", "distinctiveness not graded", "distinctiveness below 2")
    assert report.left_out == dict.fromkeys(reasons, 1)
    with pytest.raises(ResightError, match="Left out 6 animals: side not recorded"):
        histories(season.catalog, side="left")


def test_secr(survey, tmp_path):
    report = export_to(survey, "secr", tmp_path / "secr", "exact")
    assert (tmp_path / "secr/captures.txt").read_text("utf-8").splitlines() == [
        "# Session ID Occasion Detector sex",
        "1 007 1 S1 female",
        "1 007 4 S2 female",
        "1 7 1 S1 NA",
        "1 %3D1%2B1 3 S2 NA",
        "1 Åsa+%2A%2F+Jo%3B+jr 4 S2 NA",
    ]
    pan, ford = np.loadtxt(tmp_path / "secr/traps.txt", usecols=(1, 2))
    assert math.dist(pan, ford) == pytest.approx(1106, abs=1)  # 0.01° of latitude
    assert table(tmp_path / "secr/detectors.csv")[1] == ["S1", "North pan", "-1.2921", "36.8219"]
    assert len(table(tmp_path / "secr/occasions.csv")) == 5 and "noccasions = 4" in " ".join(report.notes)


def test_secr_measures_across_the_equator_and_a_zones_edge(season, tmp_path):
    season.see("A", gps=(0.01, 35.99), place="Laikipia")
    season.see("A", gps=(-0.01, 36.01), place="Laikipia")
    season.see("A", place="Laikipia")  # an area, so it has no position to lend
    assert export_to(season.catalog, "secr", tmp_path / "secr", "exact").left_out == {"no coordinates": 1}
    assert math.dist(*np.loadtxt(tmp_path / "secr/traps.txt", usecols=(1, 2))) == pytest.approx(3141, abs=3)


def test_coordinates_that_were_kept_as_columns_serve_too(season, tmp_path):
    season.see("A", extra={"Lat": "-1,25", "Lon": "36,5"}), season.see("A", extra={"Lat": "NA", "Lon": "36,5"})
    assert export_to(season.catalog, "secr", tmp_path / "secr", "exact").left_out == {"no coordinates": 1}
    assert table(tmp_path / "secr/detectors.csv")[1] == ["S1", "", "-1.25", "36.5"]


def test_ranges_in_a_workbook_with_the_order_of_dates_given(survey, histories, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Start date", "End date"], [datetime(2024, 3, 1), "02/03/2024"], ["03/03/2024", "04/03/2024"]):
        book.active.append(row)
    book.save(tmp_path / "ranges.xlsx")
    assert histories(survey, occasion=tmp_path / "ranges.xlsx", dates="day-first")[0]["=1+1"] == "01"


def test_association_indices(season, tmp_path):
    both = season.photo()
    season.see("A", "2024-03-01", both), season.see("B", "2024-03-01", both, box=(0, 0, 9, 9))
    for name, date in [
        *(("A", "02T08:00"), ("B", "02T08:30"), ("C", "02T09:01")),
        *(("A", "03T08:00"), ("B", "03T15:00"), ("A", "04T08:00")),
    ]:
        season.see(name, f"2024-03-{date}", place="Ford")
    export_to(season.catalog, "associations", tmp_path / "a.csv")
    assert table(tmp_path / "a.csv")[1:] == [["A", "B", "2", "4", "3", "3", "0.5", "0.5714"]]


def test_associations_agree_with_companions(season, tmp_path):
    random = np.random.default_rng(0)
    for number in range(40):
        clock = f"T{random.integers(8, 11):02}:{random.integers(60):02}" if number % 7 else ""
        gps = [None, (1, 30), (1.001, 30), (1.01, 30)][random.integers(4)]
        season.see(
            f"Z{number % 25}", f"2024-03-0{number % 2 + 1}{clock}", gps=gps, place=[None, "a", "A", "b"][number % 4]
        )
    export_to(season.catalog, "associations", tmp_path / "a.csv")
    catalog = season.catalog
    expected = {
        frozenset((one.name, other.name))
        for one in catalog.individuals()
        for other in companions(catalog.record, one.id)
    }
    assert {frozenset(row[:2]) for row in table(tmp_path / "a.csv")[1:]} == expected and len(expected) > 20
