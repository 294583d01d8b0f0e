import numpy as np
import pytest

from reid_core.segmentation.cleanup import clean_mask


def animal(scale=1):
    mask = np.zeros((400, 500), bool)
    mask[100:230, 100:400] = True
    for left in (110, 122, 370, 382):
        mask[230:350, left : left + 5] = True
    return mask.repeat(scale, axis=0).repeat(scale, axis=1)


@pytest.mark.parametrize("scale", [1, 3])
def test_thin_legs_and_their_gaps_are_kept(scale):
    assert np.array_equal(clean_mask(animal(scale))[300 * scale], animal(scale)[300 * scale])


@pytest.mark.parametrize(
    ("region", "drawn", "cleaned"),
    [
        pytest.param(np.s_[150:160, 200:210], False, True, id="small hole is filled"),
        pytest.param(np.s_[100:130, 250:252], False, True, id="notch is closed"),
        pytest.param(np.s_[140:190, 200:250], False, False, id="wide opening stays"),
        pytest.param(np.s_[20:32, 20:32], True, False, id="speck is dropped"),
        pytest.param(np.s_[20:60, 20:60], True, True, id="part cut off by a branch stays"),
        pytest.param(np.s_[70:100, 250:251], True, False, id="whisker is smoothed away"),
    ],
)
def test_flaws_are_mended_by_their_size(region, drawn, cleaned):
    mask = animal()
    mask[region] = drawn
    assert (clean_mask(mask)[region] == cleaned).mean() > 0.9


def test_the_frame_edge_is_not_eroded():
    mask = np.zeros((300, 300), bool)
    mask[:, :200] = True
    assert np.array_equal(clean_mask(mask), mask)


@pytest.mark.parametrize("mask", [np.zeros((40, 60), bool), np.ones((40, 60), bool), np.ones((1, 1), bool)])
def test_empty_and_full_masks_are_unchanged(mask):
    assert np.array_equal(clean_mask(mask), mask)
