import csv
import io

import pytest

from reid_core.catalog.edits import encounter_called_after
from resight.cli import main


@pytest.fixture
def review(season, capsys):
    def run(*arguments):
        status = main(["review", *map(str, arguments), "--catalog", str(season.folder)])
        return status, *capsys.readouterr()

    return run


def names(catalog):
    return {each.file: each.individual for each in catalog.animals()[8:]}


def filled(review, path, cells):
    """Saved as a European Excel does."""
    rows = list(csv.DictReader(io.StringIO(review("list")[1])))
    codes = {row["file"]: row["encounter"] for row in rows}
    with path.open("w", encoding="cp1252", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0], delimiter=";")
        writer.writeheader()
        for row in sorted(rows, key=lambda row: row["file"]):
            decision, individual = cells.get(row["file"].replace("burst-2", "burst-1"), ("", ""))
            writer.writerow(
                row | {"decision": decision, "individual": codes.get(individual, individual), "quality": "2"}
            )
    return rows


def test_a_filled_table_names_encounters_and_is_taken_only_once(season, review, tmp_path):
    cells = {
        "burst-1.jpg": ("Same", ""),
        "known.jpg": ("1", ""),
        "stranger-1.jpg": ("same", "stranger-3.jpg"),
        "stranger-2.jpg": ("new", "Zoë"),
        "stranger-3.jpg": ("new", "Zoë"),
    }
    rows = {row["file"]: row for row in filled(review, tmp_path / "queue.csv", cells)}
    assert rows["stranger-1.jpg"]["looks_like"] in [rows[f"stranger-{at}.jpg"]["encounter"] for at in (2, 3)]
    first, second = (each.name for each in season.individuals()[:2])
    assert review("decide", tmp_path / "queue.csv")[0] == 0
    assert list(names(season).values()) == [first, first, second, "Zoë", "Zoë", "Zoë"]
    assert {each.quality for each in season.animals()[8:]} == {2}
    status, _, said = review("decide", tmp_path / "queue.csv")
    assert (status, said.count("has been decided or changed")) == (1, 5)


def test_a_bad_row_is_named_and_the_others_are_taken(season, review, tmp_path):
    cells = {
        "burst-1.jpg": ("maybe", ""),
        "known.jpg": ("different", ""),
        "stranger-1.jpg": ("same", "Nobody"),
        "stranger-2.jpg": ("9", ""),
        "stranger-3.jpg": ("unidentifiable", ""),
    }
    filled(review, tmp_path / "queue.csv", cells)
    status, _, said = review("decide", tmp_path / "queue.csv")
    assert status == 1
    for cause in ('line 2: "maybe" is not', "line 4: There is no individual called Nobody", "line 5: The row has no"):
        assert cause in said
    rows = {row["file"]: row for row in csv.DictReader(io.StringIO(review("list")[1]))}
    assert (len(rows), bool(rows["known.jpg"]["candidate_1"]), rows["known.jpg"]["candidate_2"]) == (4, True, "")
    assert not any(names(season).values())
    (tmp_path / "other.csv").write_text("file,individual\na.jpg,Z1\n")
    assert review("decide", tmp_path / "other.csv")[0] == review("list", "--out", tmp_path / "queue.csv")[0] == 2


def test_only_confident_matches_are_accepted_and_as_one_action(season, review, calibrate):
    assert "too few resightings" in review("accept")[2]
    calibrate()
    assert len(review("accept", "--dry-run")[1].splitlines()) == 3
    assert not any(names(season).values())
    review("accept")
    assert [file for file, name in names(season).items() if name] == ["burst-1.jpg", "burst-2.jpg", "known.jpg"]
    season.correct().undo(season.history()[0].id)
    assert not any(names(season).values())


def test_named_animals_take_the_suggested_quality_unless_a_person_gave_one(review, season):
    season.correct().set_labels(season.animals()[0], quality="1")
    assert "Graded 7 animals" in review("grade")[2]
    grades = [each.quality for each in season.animals()]
    assert grades[0] == 1 and set(grades[1:8]) <= {2, 3} and set(grades[8:]) == {None}
    season.correct().undo(season.history()[0].id)
    assert [each.quality for each in season.animals()[:3]] == [1, None, None]


def test_a_made_up_encounter_label_holds_no_folder():
    assert encounter_called_after("Rhino Dam/IMG_1.JPG", "ab12cd99") == "with IMG_1.JPG ab12cd"
