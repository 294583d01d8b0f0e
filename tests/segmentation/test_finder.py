import numpy as np
import pytest

from reid_core import Settings
from reid_core.geometry import Box, Origin, Region
from reid_core.media.encode import to_png
from reid_core.media.photo import open_photo, read_photo
from reid_core.methods import describe
from reid_core.practice.herd import draw_frame, draw_photo
from reid_core.segmentation.chip import Frame, cut_chip
from reid_core.segmentation.finder import animal_in_box, find_animals

MODEL = Settings().model


def frame_of(rgb):
    return Frame(open_photo(to_png(rgb), "drawn.png"))


def iou(first, second):
    return (first & second).sum() / (first | second).sum()


def test_each_animal_of_a_frame_gets_its_own_mask():
    rgb, truths = draw_frame([0, 1], 0)
    frame = frame_of(rgb)
    masks = [chip.region.within(frame.box) for chip in find_animals(frame, Settings(), crops=False)]
    assert len(masks) == 2
    assert not (masks[0] & masks[1]).any()
    assert all(max(iou(mask, truth) for mask in masks) > 0.8 for truth in truths)


def test_a_crop_gets_a_rough_mask_and_a_drawn_box_a_fine_one():
    rgb, truth = draw_photo(0, 0)
    frame = frame_of(rgb)
    (chip,) = find_animals(frame, Settings(), crops=True)
    assert iou(chip.region.within(frame.box), truth) > 0.6
    box = Region.from_mask(truth, frame.box, Origin.PERSON).box
    assert iou(animal_in_box(frame, box, MODEL).region.within(frame.box), truth) > 0.85


def test_a_neighbour_does_not_shape_the_embedding():
    rgb, mask = draw_photo(0, 0)
    neighbour, neighbour_mask = (np.roll(each, (-70, 90), (0, 1)) for each in draw_photo(1, 1))
    crowded = np.where((neighbour_mask & ~mask)[..., None], neighbour, rgb)

    def change(origin):
        region = Region.from_mask(mask, Box(0, 0, *mask.shape[::-1]), origin)
        alone, together = (describe(cut_chip(frame_of(each), region, MODEL), Settings()) for each in (rgb, crowded))
        return np.linalg.norm(alone["embedding"].vector - together["embedding"].vector)

    assert change(Origin.MODEL) < 0.6 * change(Origin.ROUGH)


@pytest.mark.parametrize("crops", [False, True])
def test_a_flat_picture_holds_no_animal(crops):
    assert find_animals(frame_of(np.full((300, 400, 3), (90, 120, 60), np.uint8)), Settings(), crops) == []


@pytest.mark.parametrize(("file", "animals"), [("blank2.jpg", 0), ("blank3.jpg", 0), ("ocelot.jpg", 1)])
def test_camera_trap_frames(shared_photos, file, animals):
    assert (
        len(find_animals(Frame(read_photo(shared_photos / "camera-trap" / file)), Settings(), crops=False)) == animals
    )


def test_a_region_keeps_only_its_box_and_returns_to_any_view():
    coarse = np.zeros((10, 20), bool)
    coarse[2:5, 4:10] = True
    region = Region.from_mask(coarse, Box(100, 50, 40, 20), Origin.MODEL)
    assert region.box == Box(108, 54, 12, 6)
    assert np.array_equal(region.within(Box(100, 50, 40, 20), (20, 10)), coarse)
    assert not region.within(Box(0, 0, 50, 50)).any()
