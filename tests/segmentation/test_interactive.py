import numpy as np
import pytest

from reid_core.geometry import Box, Origin, Region, resize, resize_mask
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import open_photo
from reid_core.practice.herd import draw_photo
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.interactive import MaskDraft, Spot
from reid_core.segmentation.layers import Stroke

PHOTO = Box(0, 0, 2400, 1800)  # larger than any working size


@pytest.fixture(scope="module")
def zebra():
    picture, mask = draw_photo(0, 0)
    return Frame(open_photo(to_jpeg(resize(picture, PHOTO.size)), "zebra.jpg")), resize_mask(mask, PHOTO.size)


def draft_of(frame, mask):
    return MaskDraft(frame, Region.from_mask(mask, PHOTO, Origin.MODEL))


def iou(first, second):
    return (first & second).sum() / (first | second).sum()


def test_a_stroke_changes_only_the_pixels_under_it(zebra):
    speckled = np.random.default_rng(0).random(PHOTO.size[::-1]) < 0.5
    stroke = Stroke(((100, 100), (300, 100)), radius=20, adds=False)
    after = draft_of(zebra[0], speckled).result([stroke]).within(PHOTO)
    assert not after[85:115, 100:300].any()
    after[stroke.box.slices] = speckled[stroke.box.slices]
    assert np.array_equal(after, speckled)


def test_a_click_adds_the_missing_part_and_brushwork_outlasts_it(zebra):
    frame, truth = zebra
    front = truth.copy()
    front[:, 1500:] = False
    draft, erased = draft_of(frame, front), Stroke(((1600, 950),), radius=15, adds=False)
    after = draft.result([erased, Spot(1750, 900)]).within(PHOTO)
    assert iou(front, truth) < 0.8 < 0.88 < iou(after, truth)
    assert np.array_equal(after[:, :1000], front[:, :1000])
    assert truth[950, 1600] and not after[950, 1600]
    assert draft.result([erased, Spot(1750, 900), Spot(1600, 950)]).within(PHOTO)[950, 1600]


def test_a_right_click_takes_away_only_what_it_is_on(zebra):
    frame, truth = zebra
    with_sky = truth.copy()
    with_sky[100:300, 1500:1800] = True
    after = draft_of(frame, with_sky).result([Spot(1650, 200, adds=False)]).within(PHOTO)
    assert np.array_equal(after, truth)


def test_a_missed_animal_comes_from_a_box_and_steps_off_the_photo_do_nothing(zebra):
    frame, truth = zebra
    draft = MaskDraft(frame, None)
    assert draft.result([Spot(-5, 10), Box(3000, 0, 50, 50), Stroke(((-90, -90),), 5), Spot(9, 9, adds=False)]) is None
    assert iou(draft.result([Region.from_mask(truth, PHOTO, Origin.MODEL).box]).within(PHOTO), truth) > 0.85
