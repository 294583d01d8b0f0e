from itertools import combinations

import cv2
import numpy as np
import pytest

from reid_core.practice.anatomy import SIZE
from reid_core.practice.coat import draw_stripes
from reid_core.practice.herd import NAMES, draw_frame, draw_photo, write_herd


def test_a_shot_repeats_exactly_and_the_next_differs_in_pose_and_scene():
    (picture, mask), (again, _), (other, other_mask) = draw_photo(0, 0), draw_photo(0, 0), draw_photo(0, 1)
    assert np.array_equal(picture, again)
    assert (mask & other_mask).sum() / (mask | other_mask).sum() < 0.9
    assert cv2.absdiff(picture, other)[~mask & ~other_mask].mean() > 5


def test_individuals_have_unlike_flanks():
    flanks = [draw_stripes(individual, SIZE)[190:300, 310:570].ravel() for individual in range(len(NAMES) + 1)]
    assert max(np.corrcoef(one, other)[0, 1] for one, other in combinations(flanks, 2)) < 0.6


@pytest.mark.parametrize("individual", [-1, 0, 7, 8, 10**30])
def test_the_mask_holds_one_whole_striped_animal(individual):
    for shot in range(4):
        picture, mask = draw_photo(individual, shot)
        assert 0.18 < mask.mean() < 0.4
        assert mask[1:-1, 1:-1].sum() == mask.sum()
        black = picture.max(axis=2) < 45
        assert 0.3 < black[mask].mean() < 0.65
        assert mask[black].mean() > 0.99


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_frame_has_separate_masks_from_left_to_right(count):
    _, masks = draw_frame(range(count), 0)
    middles = [np.nonzero(mask)[1].mean() for mask in masks]
    assert len(masks) == count
    assert middles == sorted(middles)
    assert np.sum(masks, axis=0).max() == 1


def test_the_herd_is_written_one_folder_per_name(tmp_path):
    write_herd(tmp_path, individuals=2, shots=2)
    files = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.jpg"))
    assert files == [f"{name}/{name}-{number}.jpg" for name in NAMES[:2] for number in (1, 2)]
    assert cv2.absdiff(cv2.imread(str(tmp_path / files[-1]), cv2.IMREAD_COLOR_RGB), draw_photo(1, 1)[0]).mean() < 3
