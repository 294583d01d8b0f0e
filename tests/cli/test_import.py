import csv
import shutil

import pytest

from reid_core import Catalog


def test_bad_files_are_named_and_the_rest_goes_on(resight, photo, tmp_path):
    first = photo("in/Åsa/IMG_0001.JPG", 0)
    photo("in/Bo/IMG_0001.JPG", 1)
    shutil.copy(first, first.with_name("copy.jpg"))
    first.with_name("empty.jpg").touch()
    first.with_name("cut.jpg").write_bytes(first.read_bytes()[:3000])
    first.with_name("text.png").write_text("no photo")
    (tmp_path / "in/labels.csv").write_text("file,individual\n")

    ran = resight("import", tmp_path / "in", "--catalog", tmp_path / "cat", "--crops", "--author", "tester")

    assert (ran.status, ran.out) == (1, "")
    for message in (
        "Åsa/empty.jpg: the file is empty",
        "Åsa/cut.jpg: the file is truncated",
        "Åsa/text.png: this is not a JPEG",
        "labels.csv is ignored",
        "Imported 2 photos with 2 animals; 1 already there; 3 failed.",
    ):
        assert message in ran.err
    catalog = Catalog(tmp_path / "cat")
    assert sorted(animal.individual for animal in catalog.animals()) == ["Bo", "Åsa"]
    assert catalog.settings.profile == "general"
    assert catalog.record.value("SELECT author FROM actions") == "tester"
    assert resight("check", "--catalog", catalog.folder).status == 0


def test_a_table_goes_in_and_comes_out_as_typed(resight, photo, tmp_path):
    for individual, name in enumerate("abcd"):
        photo(f"{name}.jpg", individual)
    (tmp_path / "labels.csv").write_text(
        "file,individual,side,encounter,date,role,observer,latitude\n"
        "a.jpg,007,L,e1,2021-03-04,gallery,=A1,-1.29\n"
        "b.jpg,NA,,,,gallery,,\n"
        "c.jpg,1E5,,,,gallery,,\n"
        "d.jpg,7,,,,query,,\n"
    )
    catalog, out = tmp_path / "cat", tmp_path / "out/animals.csv"
    assert resight("import", tmp_path / "labels.csv", "--catalog", catalog, "--crops").status == 0

    def exported(*options):
        assert resight("export", "--catalog", catalog, "--format", "csv", "--out", out, *options).status == 0
        return list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))

    rows = exported()
    assert [row["individual"] for row in rows] == ["007", "NA", "1E5"]
    first = {"file": "a.jpg", "side": "left", "encounter": "e1", "date": "2021-03-04", "observer": "'=A1"}
    assert first.items() <= rows[0].items()
    assert "latitude" not in rows[0]
    assert exported("--locations")[0]["latitude"] == "-1.29"
    (line,) = resight("identify", tmp_path / "a.jpg", "--catalog", catalog, "--crops", "--json").lines
    assert line["animals"][0]["candidates"][0]["individual"] == "007"


def test_the_profile_changes_only_when_given(resight, herd_catalog, herd_folder):
    command = "import", herd_folder, "--catalog", herd_catalog.folder, "--crops"
    assert resight(*command, "--profile", "stripes").status == 0
    ran = resight(*command)
    assert ran.status == 0
    assert "Imported 0 photos with 0 animals; 8 already there." in ran.err
    assert herd_catalog.settings.profile == "stripes"


def test_a_blank_frame_is_reported(resight, blank_frame, tmp_path):
    ran = resight("import", blank_frame, "--catalog", tmp_path / "cat")
    assert ran.status == 0
    assert "No animal: blank.png" in ran.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "no such file or folder"),
        (["empty"], "holds no photo"),
        (["a.jpg", "--profile", "plaid"], "stripes"),
        (["a.jpg", "--model", "empty"], "has no config.json"),
    ],
)
def test_a_command_that_cannot_run_makes_no_catalog(resight, photo, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    photo("a.jpg", 0)
    (tmp_path / "empty").mkdir()
    ran = resight("import", *arguments, "--catalog", "cat")
    assert ran.status == 2
    assert message in ran.err
    assert not (tmp_path / "cat").exists()
