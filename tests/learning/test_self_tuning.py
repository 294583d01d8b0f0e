import numpy as np
import pytest

from reid_core import Settings
from reid_core.geometry import Box, Origin, Region
from reid_core.learning.metrics import Outcome, candidates_needed, interval
from reid_core.learning.sides import learn_sides
from reid_core.matching.calibration import calibrate
from reid_core.matching.matcher import pooled
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import open_photo
from reid_core.methods.base import View
from reid_core.methods.blotches import SPOKES, Blotches, NothingToFit
from reid_core.practice.herd import NAMES, draw_photo
from reid_core.segmentation.chip import make_chip


def drawn(individual, shot, mirrored=False):
    rgb = draw_photo(individual, shot)[0]
    return open_photo(to_jpeg(rgb[:, ::-1] if mirrored else rgb), f"{individual}-{shot}.jpg")


def searches(random, count):
    """Of 20 individuals, the true one first."""
    scores = random.gumbel(size=(count, 20))
    scores[:, 0] += random.uniform(0, 10, count)
    return scores


def test_probabilities_sum_to_one_and_come_true():
    random = np.random.default_rng(0)
    known = searches(random, 300)
    calibration = calibrate([(each, 0) for each in known], list(known[:, 1:]), new_share=0.2)
    tests = [*searches(random, 1600), *searches(random, 400)[:, 1:]]
    results = [calibration.probabilities(each) for each in tests]
    assert [each.sum() + p_new for each, p_new in results] == pytest.approx([1] * 2000)
    said = np.array([each.max() for each, _ in results])
    right = np.array([each.argmax() == 0 and len(each) == 20 for each in tests])
    for low, high in ((0, 0.3), (0.3, 0.9), (0.9, 1)):
        band = (said > low) & (said <= high)
        assert right[band].mean() == pytest.approx(said[band].mean(), abs=0.08)
    assert np.mean([p_new for _, p_new in results]) == pytest.approx(0.2, abs=0.03)


def test_a_small_catalog_gives_no_probabilities(herd_catalog):
    found = herd_catalog.identify(drawn(0, 5), crops=True).animals[0]
    assert (found.p_new, found.candidates[0].probability) == (None, None)


def test_a_flank_that_matches_nothing_does_not_outvote_one_that_does():
    assert pooled([{1: 10, 2: 1}, {1: 0, 2: 3}, {1: 2, 2: 2}]) == {1: 7, 2: 2.5}


def test_an_encounter_is_asked_and_decided_as_one(herd_catalog):
    photos = [herd_catalog.identify(each, crops=True) for each in (drawn(2, 5, mirrored=True), drawn(2, 6))]
    joined = herd_catalog.as_one_encounter(photos)
    assert [each.animals[0].candidates[0].individual for each in joined] == [NAMES[2]] * 2
    herd_catalog.decide(joined[0], 0, NAMES[2], same_animal=joined[1:], side="right")
    first, second = herd_catalog.animals()[-2:]
    assert [(each.individual, each.side) for each in (first, second)] == [(NAMES[2], "right"), (NAMES[2], None)]
    assert first.encounter == second.encounter is not None


def test_sides_are_learned_from_corrections(herd_catalog):
    def suggested():
        return [herd_catalog.identify(drawn(6, 0, mirrored), crops=True).animals[0].side for mirrored in (False, True)]

    assert suggested() == [None, None]
    for side, expected in (("left", ["left", "right"]), ("right", ["right", "left"])):
        for animal in herd_catalog.animals():
            herd_catalog.correct().set_labels(animal, side=side)
        assert suggested() == expected


def test_sides_that_cannot_be_learned_are_not_suggested():
    random = np.random.default_rng(0)
    assert learn_sides(list(random.normal(size=(60, 30)) / 5), list(random.choice(["left", "right"], 60))) is None


def test_blotches_match_at_any_rotation_but_not_mirrored():
    coat = np.full((200, 200, 3), 30, np.uint8)
    coat[30:80, 40:150] = coat[80:160, 40:70] = 240
    region = Region(Box(0, 0, 200, 200), np.ones((200, 200), bool), Origin.ROUGH)
    method = Blotches(Settings()).using(NothingToFit())
    chips = [
        make_chip(region, region.box, each.copy(), region.mask, "") for each in (coat, np.rot90(coat), coat[:, ::-1])
    ]
    query, *gallery = map(method.describe, chips)
    scores = (method := method.enrolled(gallery)).retrieve(query, View(np.arange(2), np.ones(2, bool)))
    assert scores.signals[0] == pytest.approx(-np.log([0.002, 0.05]), abs=0.05)
    assert (scores.signals[0] > scores.signals[1] + 1).all()
    assert scores.workings[1][0] == SPOKES * 3 // 4
    assert method.explain(chips[0], chips[1], scores, 0).query_heat.min() > 0.9


def test_review_depth_and_intervals():
    assert candidates_needed([Outcome(1)] * 18 + [Outcome(4), Outcome(9)]) == 4
    assert candidates_needed([Outcome(1)] * 18 + [Outcome()] * 2) is None
    assert interval([1, 1, 1, 0, 0, 0], ["a", "a", "a", "b", "b", "b"]) == (0, 100)  # two individuals, not six photos
