from types import SimpleNamespace

import numpy as np
import pytest
import torch

from reid_core.errors import ResightError
from reid_core.learning.training.trainer import holding
from reid_core.methods.base import unit
from reid_core.methods.body_spots import views
from reid_core.methods.body_spots.cutting import inner, patch_grid
from reid_core.methods.body_spots.network import read_maps
from reid_core.methods.body_spots.patch_set import PatchSet, to_bytes
from reid_core.methods.fisher.method import Fisher
from reid_core.methods.fisher.vectors import Mixture, fisher_vector, gradients, learn_mixture, shares
from reid_core.profiles import Settings

FAR_APART = Mixture(np.float32([0.64, 0.36]), np.float32([[0], [100]]), np.float32([[1], [2]]))


def test_fisher_vector_of_points_that_each_belong_to_one_gaussian():
    points = np.float32([[1], [3], [96], [100]])  # 1 and 3 deviations from the first; -2 and 0 from the second
    pulls = np.array([4 / (4 * 0.8), -2 / (4 * 0.6), (0 + 8) / (4 * 0.8 * 2**0.5), (3 - 1) / (4 * 0.6 * 2**0.5)])
    assert gradients(points, FAR_APART) == pytest.approx(pulls, abs=1e-4)
    assert fisher_vector(points, FAR_APART) == pytest.approx([0.5306, -0.4332, 0.6310, 0.3643], abs=1e-4)


def test_a_point_between_two_gaussians_is_shared_by_their_weights():
    mixture = Mixture(np.float32([0.64, 0.36]), np.float32([[-2, 0], [2, 0]]), np.ones((2, 2), np.float32))
    on_means, on_deviations = [0.8 * 2, 0.8 * 1, 0.6 * -2, 0.6 * 1], np.array([0.8 * 3, 0, 0.6 * 3, 0]) / 2**0.5
    assert gradients(np.float32([[0, 1]]), mixture) == pytest.approx([*on_means, *on_deviations], abs=1e-5)


def test_the_patches_shares_add_up_to_the_cosine():
    points = unit(np.random.default_rng(0).normal(size=(200, 6)))
    mixture = learn_mixture(points, 4)
    other = fisher_vector(points[20:70], mixture)
    parts = shares(points[:40], mixture, other)
    assert parts.sum() == pytest.approx(fisher_vector(points[:40], mixture) @ other, abs=1e-4)
    assert parts[20:].mean() > parts[:20].mean()  # those that both sets hold
    assert np.array_equal(learn_mixture(points, 4).means, mixture.means)


@pytest.mark.parametrize(("overlap", "across"), [(0.5, [10, 30, 50, 70, 90]), (0.85, list(range(2, 101, 6)))])
def test_patch_grid_keeps_the_overlap(overlap, across):
    cells, centres = patch_grid(
        np.ones((3, 101), bool), Fisher.recipe(changes=["input_side=40", f"overlap={overlap}"]).stride
    )
    assert centres.tolist() == [[x, 1] for x in across]
    assert cells.tolist() == [[column, 0] for column in range(len(across))]


def test_patches_avoid_the_rim_but_every_mask_has_one():
    mask = np.zeros((40, 40), bool)
    mask[:21, :21] = mask[21:, 10] = True  # a body and a leg
    assert patch_grid(inner(mask, 0.4), 5)[1].tolist() == [[x, y] for y in (5, 10, 15) for x in (5, 10, 15)]
    assert len(patch_grid(inner(np.zeros((3, 3), bool), 0.4), 5)[1]) == 1
    assert patch_grid(inner(np.eye(3, dtype=bool), 0.4), 5)[1].tolist() == [[1, 1]]


def test_maps_are_read_between_their_cells():
    maps = torch.arange(12.0).reshape(2, 1, 2, 3)
    places = np.array([[0.5, 0], [1.25, 0.5], [-3, 9]])
    assert read_maps(maps, np.array([0, 1, 1]), places).ravel().tolist() == [0.5, 8.75, 9]


@pytest.mark.parametrize("degrees", [0, 70, 200])
def test_a_distorted_view_keeps_track_of_its_spots(degrees, monkeypatch):
    monkeypatch.setattr(views, "SLIP", 0)
    picture, points = np.zeros((100, 100), np.uint8), np.float32([[20, 30], [70, 25], [50, 80]])
    for x, y in points.astype(int):
        picture[y - 2 : y + 3, x - 2 : x + 3] = 200
    seen, moved = views.distorted(picture, points, degrees, 48, np.random.default_rng(0))
    assert seen[tuple(np.rint(moved).astype(int).T[::-1])].min() > 50
    assert (views.turn_between(moved, points) - degrees + 180) % 360 == pytest.approx(180, abs=15)
    assert np.linalg.det(moved[1:] - moved[0]) * np.linalg.det(points[1:] - points[0]) > 0  # not mirrored


@pytest.mark.parametrize("patches", [1, 5, 30, 300])
@pytest.mark.parametrize("components", [0, 16])
def test_a_gallery_of_one_animal_finds_it(patches, components):
    network = SimpleNamespace(recipe=Fisher.recipe(changes=[f"components={components}"]))
    method = Fisher(holding(Settings(), Fisher.name, network))
    codes = to_bytes(np.random.default_rng(0).normal(size=(patches, 128)))
    animal = PatchSet(codes, np.zeros((patches, 2), np.int16), np.zeros((patches, 2), np.float32))
    fitted = method.using(method.fit([animal], np.array([0])))
    assert fitted.enrolled([fitted.encode(animal)]).retrieve(animal, None).signals.item() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("change", ["overlap=1", "components=999", "gaussians=0", "stages=5", "trained_copies=9"])
def test_unusable_settings_are_refused(change):
    with pytest.raises(ResightError, match=change.partition("=")[0]):
        Fisher.recipe(changes=[change])
