import numpy as np
from PIL import ExifTags, Image

from reid_core import Catalog, Settings
from reid_core.practice.herd import NAMES, draw_photo


def test_one_line_for_each_file_in_order(resight, herd_catalog, photo, tmp_path):
    last, deep = photo("in/z.jpg", 1), photo("in/deep/er/斑马.jpg", 3)
    (tmp_path / "in/empty.jpg").touch()
    before = herd_catalog.record.revision, herd_catalog.animals()

    ran = resight(
        "identify", tmp_path / "no.jpg", tmp_path / "in", "--catalog", herd_catalog.folder, "--crops", "--json"
    )

    assert ran.status == 1
    missing, first, empty, second = ran.lines
    assert missing == {"file": str(tmp_path / "no.jpg"), "error": "there is no such file", "animals": []}
    assert empty == {"file": str(tmp_path / "in/empty.jpg"), "error": "the file is empty", "animals": []}
    assert "empty.jpg: the file is empty" in ran.err
    for line, path, name in ((first, deep, NAMES[3]), (second, last, NAMES[1])):
        (animal,) = line.pop("animals")
        assert line == {"file": str(path), "error": None}
        assert list(animal) == ["box", "p_new", "candidates"]
        assert [type(side) for side in animal["box"]] == [int] * 4
        candidates = animal["candidates"]
        assert list(candidates[0]) == ["individual", "score", "probability"]
        assert candidates[0]["individual"] == name
        assert sorted(each["individual"] for each in candidates) == list(NAMES[:4])
        assert candidates == sorted(candidates, key=lambda each: -each["score"])
    assert (herd_catalog.record.revision, herd_catalog.animals()) == before


def test_text_shows_the_top_candidates(resight, herd_catalog, photo):
    options = "--crops", "--top", 2, "--method", "patches"
    ran = resight("identify", photo("a.jpg", 2), "--catalog", herd_catalog.folder, *options)
    assert ran.status == 0
    assert f"1. {NAMES[2]}" in ran.out
    assert ran.out.count("score") == 2


def test_saved_pictures_are_upright_and_namesakes_stay_apart(resight, herd_catalog, photo, tmp_path):
    plain, turned = photo("a/IMG_0001.JPG", 0), tmp_path / "IMG_0001.JPG"
    upright, true_mask = draw_photo(1, 2)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(np.rot90(upright)).save(turned, exif=exif)

    options = "--crops", "--json", "--save", tmp_path / "out"
    ran = resight("identify", plain, turned, "--catalog", herd_catalog.folder, *options)

    assert ran.status == 0
    animals = [line["animals"][0] for line in ran.lines]
    paths = [animal[kind] for animal in animals for kind in ("mask", "pattern", "heatmap")]
    assert sorted(paths) == sorted(map(str, (tmp_path / "out").iterdir()))
    assert all(np.asarray(Image.open(path)).std() > 0 for path in paths)
    mask = np.asarray(Image.open(animals[1]["mask"])) > 0
    assert mask.shape == true_mask.shape
    assert (mask & true_mask).sum() / (mask | true_mask).sum() > 0.5


def test_a_blank_frame_has_no_animal(resight, herd_catalog, blank_frame):
    ran = resight("identify", blank_frame, "--catalog", herd_catalog.folder, "--json")
    assert (ran.status, ran.lines) == (0, [{"file": str(blank_frame), "error": None, "animals": []}])
    assert "--crops" in ran.err


def test_an_empty_catalog_gives_no_candidate_and_no_heatmap(resight, photo, tmp_path):
    catalog = Catalog(tmp_path / "cat", create_with=Settings())
    ran = resight("identify", photo("a.jpg", 0), "--catalog", catalog.folder, "--crops", "--json", "--save", tmp_path)
    (animal,) = ran.lines[0]["animals"]
    assert (ran.status, animal["candidates"], animal["heatmap"]) == (0, [], None)
    assert "no named animal" in ran.err


def test_an_unknown_method_lists_the_known_ones(resight, herd_catalog):
    ran = resight("identify", "a.jpg", "--catalog", herd_catalog.folder, "--method", "guess", "--json")
    assert (ran.status, ran.out) == (2, "")
    assert "embedding" in ran.err
