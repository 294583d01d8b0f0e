"""Both patch methods, end to end on drawn animals."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
import torch

from reid_core.geometry import Box, Origin, Region, size_of
from reid_core.learning.training.loop import run_steps
from reid_core.learning.training.trainer import holding, untrained
from reid_core.learning.training.watching import Run
from reid_core.methods.base import View
from reid_core.methods.body_spots import lesson as spot_lesson
from reid_core.methods.body_spots.mining import mine
from reid_core.methods.fisher.method import Fisher
from reid_core.methods.patch_triplet.method import PatchTriplet
from reid_core.methods.trained import Course
from reid_core.practice.herd import draw_photo
from reid_core.profiles import Settings
from reid_core.progress import silent
from reid_core.recipes import changed
from reid_core.segmentation.chip import make_chip

SETTINGS = Settings()
METHODS = [Fisher, PatchTriplet]


def chip_of(rgb, mask):
    box = Box(0, 0, *size_of(mask))
    return Fisher.for_course(make_chip(Region(box, mask, Origin.MODEL), box, rgb, mask, SETTINGS.model), SETTINGS)


def course_of(chips, individuals):
    return Course(chips, np.array(individuals), SETTINGS, 0, silent, lambda: False)


@pytest.fixture(scope="module")
def herd():
    """Two shots each of four individuals."""
    return [chip_of(*draw_photo(individual, shot)) for individual in range(4) for shot in range(2)]


@pytest.fixture
def unmined(monkeypatch):
    monkeypatch.setattr(spot_lesson, "mine", lambda course, most: ([], False))


def test_mining_finds_where_each_spot_went_and_drops_the_other_flank(herd):
    rgb, mask = draw_photo(0, 0)  # not at the matcher's scale
    whole, shifted = (replace(herd[0], rgb=np.roll(rgb, by, axis=1), mask=np.roll(mask, by, axis=1)) for by in (0, 20))
    facing_right = chip_of(herd[4].rgb[:, ::-1].copy(), herd[4].mask[:, ::-1].copy())
    (link,), any_way_up = mine(course_of([whole, shifted, herd[2], facing_right], [0, 0, 1, 1]), 10)
    moves = (link.targets - link.points)[link.trusted] * size_of(mask)
    assert {link.first, link.second} == {0, 1}
    assert np.median(moves, axis=0) == pytest.approx([20 * (link.second - link.first), 0], abs=1.5)
    assert not any_way_up


@pytest.mark.usefixtures("unmined")
@pytest.mark.parametrize("kind", METHODS)
def test_it_learns_from_single_photos_then_finds_and_explains_a_resighting(kind, herd):
    network = untrained(kind, kind.recipe(changes=["steps=12", "pairs=3"]), SETTINGS, 0)
    lesson = kind.lesson(network, course_of(herd[::2], range(4)))

    def loss():
        with torch.no_grad():
            return float(lesson.train()(np.random.default_rng(99)))

    before = loss()
    assert loss() == before
    run_steps(lesson, network.recipe, lambda: 0.0, Run(), "")
    assert loss() < before
    method, view = kind(holding(SETTINGS, kind.name, network.eval())), View(np.arange(4), np.ones(4, bool))
    features = [method.describe(chip) for chip in herd[::2]]
    method = method.using(method.fit(features, view.individuals))
    method = method.enrolled([method.encode(each) for each in features])
    scores = method.rescore(method.retrieve(method.describe(herd[3]), view), np.arange(4), view)
    assert scores.signals.argmax(0).tolist() == [1] * len(kind.default_weights)
    right, wrong = (method.explain(herd[3], herd[2 * row], scores, row) for row in (1, 2))
    assert right.query_heat.sum() > 1.5 * wrong.query_heat.sum()
    assert right.candidate_heat.sum() > 1.5 * wrong.candidate_heat.sum()
    assert right.alike(0.5, 0.45).max() == 1


@pytest.mark.usefixtures("unmined")
@pytest.mark.parametrize("kind", METHODS)
@pytest.mark.parametrize("pattern", ["ridges", "photo"])
def test_a_speck_and_a_sliver_are_taught_matched_and_explained(kind, pattern):
    rgb, masks = np.random.default_rng(0).integers(256, size=(40, 600, 3), dtype=np.uint8), np.zeros((2, 40, 600), bool)
    masks[0, 20, 300] = masks[1, 20] = True
    chips, view = [chip_of(rgb, mask) for mask in masks], View(np.arange(2), np.ones(2, bool))
    network = untrained(kind, kind.recipe(changes=[f"pattern={pattern}", "pretrained=false"]), SETTINGS, 0)
    assert kind.lesson(network, course_of(chips, [0, 1]))(np.random.default_rng(0)).isfinite()
    method = kind(holding(SETTINGS, kind.name, network.eval()))
    features = [method.describe(chip) for chip in chips]
    method = method.using(method.fit(features, view.individuals))
    method = method.enrolled([method.encode(each) for each in features])
    scores = method.rescore(method.retrieve(features[0], view), np.arange(2), view)
    assert np.isfinite(scores.signals).all()
    assert np.isfinite(method.explain(chips[0], chips[1], scores, 1).candidate_heat).all()


@pytest.mark.parametrize("kind", METHODS)
def test_the_papers_network_gives_512_numbers(kind):
    network = untrained(kind, kind.recipe("paper"), SETTINGS, 0).eval()
    picture = np.random.default_rng(0).integers(256, size=(200, 200), dtype=np.uint8)
    assert np.linalg.norm(network.embed(picture, np.float32([[100, 100]])).reshape(512)) == pytest.approx(1, abs=1e-3)


def test_copies_all_round_make_a_patch_the_same_when_turned(herd):
    network = untrained(PatchTriplet, PatchTriplet.recipe(), SETTINGS, 0).eval()
    network.recipe = changed(network.recipe, ["spread=30"])
    assert [pose.degrees for pose in network.poses()] == [-30, -20, -10, 0, 10, 20, 30]
    picture, centre = cv2.cvtColor(herd[0].rgb, cv2.COLOR_RGB2GRAY), np.float32([size_of(herd[0].rgb)]) / 2
    turned = cv2.warpAffine(picture, cv2.getRotationMatrix2D(centre[0].tolist(), 720 / 7, 1), size_of(picture))

    def change():
        return np.linalg.norm(network.embed(picture, centre) - network.embed(turned, centre))

    upright = change()
    network.any_way_up.fill_(True)
    assert change() < upright / 4
