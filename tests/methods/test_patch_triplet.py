import numpy as np
import pytest

from reid_core.methods.patch_triplet.topology import angle_variations, filter_by_angles, local_minima, neighbours_of
from reid_core.methods.patch_triplet.votes import bars, votes

ROW = np.array([(x, 0) for x in range(7)])
SQUARE = np.array([(x, y) for y in range(3) for x in range(3)])


def test_a_vote_weighs_its_lead_over_the_first_photo_left_out():
    nearest = np.float32([[0.2, 0.5, 0.9], [0.4, 0.5, 0.3], [0.7, 0.5, 0.6], [0.9, 0.5, 0.8]])
    expected = [[0.5, 0, 0], [0.3, 0, 0.5], [0, 0, 0.2], [0, 0, 0]]  # every photo has the second patch
    assert votes(nearest, bars(nearest, 2)) == pytest.approx(np.array(expected), abs=1e-6)
    assert bars(nearest, 8) == pytest.approx([0.7, 0.5, 0.8])  # half of the photos at most
    assert bars(nearest[:1], 8).tolist() == [1, 1, 1]


def test_candidates_are_the_deepest_local_minima():
    heatmaps = np.float32([[0.5, 0.9, 0.2, 0.1, 0.8, 0.3, 0.7], [0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1]]).T
    assert local_minima(heatmaps, ROW).tolist() == [[3, 5, 0], [6, 6, 6]]


def test_neighbours_lie_at_the_given_reach():
    assert neighbours_of(SQUARE, 1)[4].tolist() == [0, 1, 2, 3, 5, 6, 7, 8]
    assert neighbours_of(SQUARE, 2)[0].tolist() == [-1, -1, -1, -1, 2, -1, 6, 8]


@pytest.mark.parametrize(
    ("found", "variations"),
    [
        ([(5, 5), (7, 5), (9, 5)], [0, 0, 0]),  # moved and enlarged
        ([(0, 0), (0, 1), (0, 2)], [0, 0, 0]),  # turned as a whole
        ([(0, 0), (1, 1), (2, 0)], [45, 45, 45]),  # bent
        ([(0, 0), (1, 0), (1, 0)], [0, 45, 90]),  # two patches cannot be one
    ],
)
def test_angle_variation(found, variations):
    measured = angle_variations(ROW[:3], neighbours_of(ROW[:3], 1), np.array(found)[:, None])
    assert measured.ravel() == pytest.approx(variations)


def test_the_filter_prefers_the_candidate_in_its_place_to_a_closer_look_alike():
    other = np.vstack([SQUARE, [(9, 1)]])
    heatmaps = np.vstack([1 - 0.7 * np.eye(9), np.ones(9)]).astype(np.float32)
    heatmaps[9, 4] = 0.1
    filtered = filter_by_angles(heatmaps, SQUARE, other, 1)
    assert filtered.matches.tolist() == list(range(9))
    assert filtered.distances == pytest.approx([0.3] * 9)
    assert filtered.variations == pytest.approx([0] * 9, abs=1e-4)


def test_a_lone_patch_has_no_topology():
    assert filter_by_angles(np.float32([[0.1]]), ROW[:1], ROW[:1], 2).variations.tolist() == [90]
