import math

import numpy as np
import pytest
import torch

from reid_core.errors import ResightError
from reid_core.geometry import Box
from reid_core.methods import whole_views
from reid_core.methods.pattern_softmax.lesson import EasedSphereFace
from reid_core.methods.pattern_softmax.method import CLOSE_LIKENESS, PatternSoftmax
from reid_core.methods.pattern_softmax.picture import Picture, picture_of, trunk_box
from tests.methods import whole_animals as herd

SMALL = ["batch=8", "side=64", "shake=0.05"]


@pytest.fixture(scope="module")
def taught():
    lesson = herd.new_lesson(PatternSoftmax, SMALL, [herd.animal(each) for each in range(4)])
    return lesson, herd.teach(lesson, 20)


@pytest.mark.parametrize(
    ("degrees", "easing", "logit"),
    [(30, 0, -0.5), (60, 0, -1.5), (60, 3, 0.0)],  # cos 120; -cos 240 - 2; (3 cos 60 - 1.5) / 4
)
def test_the_loss_multiplies_the_angle_to_the_right_individual(degrees, easing, logit):
    loss, angle = EasedSphereFace(2, 2, 4, easing), math.radians(degrees)
    loss.W.data = torch.eye(2)
    found = loss(2 * torch.tensor([[math.cos(angle), math.sin(angle)]]), torch.tensor([0]))
    assert found.item() == pytest.approx(math.log1p(math.exp(2 * (math.sin(angle) - logit))), abs=1e-4)


def test_a_view_shows_its_box_and_heat_goes_back_there():
    pixels = np.random.default_rng(0).integers(256, size=(40, 60), dtype=np.uint8)
    picture = Picture(pixels, Box(30, 10, 20, 20))
    assert np.array_equal(picture.view(20)[..., 0], pixels[10:30, 30:50])
    assert picture.in_view(0.5, 0.5) == (0, 0.5)
    assert np.array_equal(picture.on_chip(np.ones((4, 4), np.float32)), np.pad(np.ones((20, 20)), ((10, 10), (30, 10))))


def test_a_leg_hardly_moves_the_trunk():
    mask = np.zeros((300, 300), bool)
    mask[50:150, 50:250] = True
    before = trunk_box(mask)
    mask[150:300, 60:66] = True
    assert trunk_box(mask).iou(before) > 0.85


def test_training_views_are_never_mirrored():
    for seed in range(200):
        corners = whole_views.shaken_corners(np.random.default_rng(seed), 0.5, 180)
        assert np.linalg.det([corners[1] - corners[0], corners[3] - corners[0]]) > 0


def test_views_turn_all_the_way_only_where_bodies_do():
    lying = np.pad(np.ones((10, 40), bool), 5)
    assert whole_views.tilt_among([lying, lying]) == whole_views.UPRIGHT_TILT
    assert whole_views.tilt_among([lying, lying.T]) == 180


def test_the_network_sees_the_pattern_or_else_the_masked_photo():
    pattern, photo = (
        picture_of(herd.animal(0), PatternSoftmax.recipe("default", [f"pattern={name}"])).pixels
        for name in ("stripes", "photo")
    )
    assert photo.shape == (*pattern.shape, 3)
    assert pattern.any()
    assert not photo[0, 0].any()


def test_a_lesson_teaches_repeats_and_reloads(taught):
    lesson, losses = taught
    assert np.mean(losses[-5:]) < 0.7 * np.mean(losses[:5])
    assert herd.loss_at(herd.new_lesson(PatternSoftmax, SMALL, lesson.course.chips), 0).item() == losses[0]
    networks = lesson.network, herd.reloaded(PatternSoftmax, lesson.network)
    assert np.array_equal(
        *(herd.method_with(PatternSoftmax, each).describe(herd.animal(0)).vector for each in networks)
    )


def test_a_match_glows_and_a_stranger_less(taught):
    gallery = [herd.animal(each) for each in range(4)]
    method, scores = herd.search(herd.method_with(PatternSoftmax, taught[0].network), gallery, gallery[2])
    assert scores.signals[2, 0] == pytest.approx(1, abs=1e-4)
    same, other = (method.explain(gallery[2], gallery[row], scores, row) for row in (2, int(scores.signals.argmin())))
    assert same.query_heat.max() > 0.95
    assert other.query_heat.max() == pytest.approx(max(scores.signals.min(), 0) / CLOSE_LIKENESS, abs=0.05)
    assert other.query_heat.max() < 0.8
    assert same.alike(0.5, 0.5).max() > 0.95


def test_the_papers_network_has_twenty_layers_and_takes_odd_masks():
    chips = herd.odd_animals()
    lesson = herd.new_lesson(PatternSoftmax, [*SMALL, "pretrained=false", "trunk_only=false"], chips)
    convolutions = [each for each in lesson.modules() if isinstance(each, torch.nn.Conv2d) and each.kernel_size[0] > 1]
    assert len(convolutions) == 19  # the classifier is the twentieth
    assert herd.loss_at(lesson, 0).isfinite()
    vector = herd.method_with(PatternSoftmax, lesson.network).describe(chips[0]).vector
    assert (vector.shape, vector.dtype) == ((512,), np.float32)


def test_odd_masks_are_matched_and_explained(taught):
    chips = herd.odd_animals()
    method, scores = herd.search(herd.method_with(PatternSoftmax, taught[0].network), chips, chips[1])
    for row, chip in enumerate(chips):
        assert np.isfinite(method.explain(chips[1], chip, scores, row).alike(0, 1)).all()


@pytest.mark.parametrize("change", ["side=8", "margin=0", "batch=1", "shake=2"])
def test_settings_that_cannot_work_are_refused(change):
    with pytest.raises(ResightError, match=change.partition("=")[0]):
        PatternSoftmax.recipe("default", [change])
