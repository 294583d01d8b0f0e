import json
from dataclasses import replace

import numpy as np
import pytest

from annotations.label_studio.drawn import copy_name
from annotations.label_studio.predictor import Predictor
from annotations.label_studio.results import read_results
from reid_core import Catalog, Settings
from reid_core.catalog import queries
from reid_core.catalog.importing import SEVERAL_ANIMALS
from reid_core.catalog.refinding import find_again, mark_box
from reid_core.catalog.teachers.marks import marks_in, read_marked
from reid_core.errors import ResightError
from reid_core.geometry import Box
from reid_core.progress import silent
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.finder import find_boxes, find_regions
from reid_core.segmentation.marked import MarkedPhoto, tally
from reid_core.segmentation.token_finder.views import tiles
from resight.cli import main
from tests.teaching.sea import FRAME, add_frame, marked_catalog, photo_of, sea_frame, unchecked


def animals_in(catalog, photo):
    return queries.animals(catalog.record, "photo_id = ?", photo.id)


def test_a_mark_counts_once_and_a_doubtful_place_not_at_all():
    marked, doubtful, stray = Box(0, 0, 10, 10), Box(20, 0, 10, 10), Box(40, 0, 10, 10)
    photo = MarkedPhoto(np.zeros((1, 1, 3), np.uint8), FRAME, [marked, Box(60, 0, 10, 10)], doubtful=[doubtful])
    result = tally([photo], [[marked, marked, doubtful, stray]])
    assert (*result, result.f1) == (1, 3, 2, 40.0)


def test_it_finds_new_fins_and_the_one_that_no_one_marked(taught_catalog):
    frames = [sea_frame(100), sea_frame(101, fins=2), sea_frame(102, fins=0), sea_frame(50, fins=2)]
    finds = [[box for box, _ in find_boxes(each.rgb, FRAME, taught_catalog.settings)] for each in frames]
    assert tally(frames, finds) == (5, 5, 5)


def test_boxes_are_in_the_frame_whatever_the_pictures_size(taught_catalog):
    frame, large = sea_frame(100), Box(0, 0, 4800, 3200)
    ((box, _),) = find_boxes(frame.rgb, large, taught_catalog.settings)
    assert box.seen_in(large, FRAME.size).iou(frame.boxes[0]) > 0.5


def test_a_fine_survey_is_cut_into_overlapping_tiles():
    views = tiles(sea_frame(0).rgb[:40], Box(0, 0, 960, 80), Settings().model, 96)
    assert [view.box for view in views] == [Box(0, 0, 373, 80), Box(293, 0, 374, 80), Box(587, 0, 373, 80)]


def test_the_threshold_and_the_extent(taught_catalog):
    frame, settings = sea_frame(100), taught_catalog.settings
    ((_, confidence),) = find_boxes(frame.rgb, FRAME, settings)
    assert settings.model_called("finder").network().boxes(frame.rgb, FRAME, confidence + 0.01) == []
    (fin,), (body,) = (
        find_regions(Frame(photo_of(frame)), replace(settings, extent=each)) for each in ("part", "body")
    )
    assert fin.shared_area(frame.regions[0]) > 0.85 * frame.regions[0].area
    assert 1.8 < body.box.width / frame.boxes[0].width < 2.6


def test_import_takes_the_settings_and_uses_the_finder(taught_catalog, tmp_path, capsys):
    frame, folder = sea_frame(100), tmp_path / "photos" / "Nick"
    folder.mkdir(parents=True)
    (folder / "a.jpg").write_bytes(photo_of(frame).data)
    where = ["--catalog", str(taught_catalog.folder)]
    for bad in ("0", "1.5", "nan"):
        assert main(["import", str(folder.parent), *where, "--threshold", bad]) == 2
        assert "The threshold is 0.05 to 0.95" in capsys.readouterr().err
    assert main(["import", str(folder.parent), *where, "--threshold", "0.4", "--extent", "part"]) == 0
    assert taught_catalog.settings.threshold == 0.4
    assert taught_catalog.animals("Nick")[0].box.iou(frame.boxes[0]) > 0.5
    assert main(["identify", str(folder), *where, "--json"]) == 0
    assert list(json.loads(capsys.readouterr().out)["animals"][0]) == ["box", "p_new", "candidates"]


def test_a_search_gives_waiting_labels_to_the_most_prominent_and_can_be_undone_and_run_again(taught_catalog):
    frame = sea_frame(101, fins=2)
    photo = add_frame(taught_catalog, frame, name="Nick")
    for _ in range(2):
        find_again(taught_catalog.store, False, "tester", silent)
        first, second = animals_in(taught_catalog, photo)
        assert (first.individual, first.flag, second.individual) == ("Nick", SEVERAL_ANIMALS, None)
        assert first.box.iou(frame.boxes[0]) > 0.5
        assert second.encounter == first.encounter and not first.mask_checked
        taught_catalog.correct().undo(taught_catalog.history(limit=1)[0].id)
        assert animals_in(taught_catalog, photo) == []


def test_a_search_overrules_no_person(taught_catalog):
    frame, pair = sea_frame(100), sea_frame(101, fins=2)
    emptied = add_frame(taught_catalog, frame, [unchecked(frame.boxes[0])])
    taught_catalog.correct().delete_animal(*animals_in(taught_catalog, emptied))
    named = add_frame(taught_catalog, pair, [unchecked(pair.boxes[1].grown(0.5) & FRAME)], name="Calf")
    checked = [animal for animal in taught_catalog.animals() if animal.mask_checked]
    find_again(taught_catalog.store, True, "tester", silent)
    assert animals_in(taught_catalog, emptied) == []
    assert [animal for animal in taught_catalog.animals() if animal.mask_checked] == checked
    calf, mother = animals_in(taught_catalog, named)
    assert (calf.individual, calf.flag, mother.individual) == ("Calf", None, None)
    assert calf.box.iou(pair.boxes[1]) > 0.5


def test_label_studio_is_offered_its_finds_in_a_photo_without_animals(taught_catalog):
    frame = sea_frame(100)
    request = {"tasks": [{"data": {"image": copy_name(add_frame(taught_catalog, frame))}}]}
    (answer,) = Predictor(taught_catalog).predict(request)
    (region,) = read_results(answer["result"], FRAME.size).regions
    assert region.mask[frame.regions[0].within(FRAME)].mean() > 0.85


def test_only_what_people_drew_or_accepted_teaches(tmp_path):
    catalog, frame = Catalog(tmp_path, Settings()), sea_frame(101, fins=2)
    body, wave = frame.boxes[0].grown(0.4) & FRAME, Box(400, 280, 30, 30)
    photo = add_frame(catalog, frame, [unchecked(box) for box in (body, frame.boxes[1], wave)], name="Nick")
    assert marks_in(catalog.record) == []
    catalog.correct().delete_animal(animals_in(catalog, photo)[2])
    drawn = mark_box(catalog.store, photo, frame.boxes[0], "tester")
    assert (drawn.individual, drawn.box, drawn.mask_checked) == ("Nick", frame.boxes[0], True)
    (read,) = read_marked(catalog.store, marks_in(catalog.record), 480, silent)
    assert (read.boxes, read.doubtful, read.removed) == ([frame.boxes[0]], [frame.boxes[1]], [wave])
    with pytest.raises(ResightError, match="too small"):
        mark_box(catalog.store, photo, Box(5, 5, 4, 40), "tester")


@pytest.mark.parametrize(("name", "need"), [("finder", "at least 3 photos"), ("yolo", "at least 15 photos")])
def test_too_few_marks_are_refused(tmp_path, name, need):
    with pytest.raises(ResightError, match=f"{need} .* There are 2"):
        marked_catalog(tmp_path, 2).train(name)
