from types import SimpleNamespace

import cv2
import numpy as np

from reid_core import Catalog, Settings
from reid_core.learning.splits import Example, split
from reid_core.learning.weights import Trial, learn_weights
from reid_core.matching.matcher import default_weights
from reid_core.practice.herd import write_herd


def example(individual, look, encounter=None):
    picture = cv2.resize(np.random.default_rng(look).integers(0, 255, (16, 16), np.uint8), (128, 128))
    return Example({"patches": SimpleNamespace(jpeg=cv2.imencode(".jpg", picture)[1])}, individual, encounter)


def test_an_encounter_is_held_out_whole():
    held = split([example(1, 0, "a"), example(1, 1, "a"), example(1, 2, "b"), example(2, 3, "a"), example(2, 4, "a")])
    assert held.folds.tolist() == [0, 0, 1, -1, -1]
    assert held.scheme == "whole encounters"


def test_near_duplicates_are_held_out_together():
    held = split([example(1, 0), example(1, 1), example(1, 0), example(2, 5), example(2, 5)])
    assert held.folds.tolist() == [0, 1, 0, -1, -1]
    assert held.scheme == "single photos without their near-duplicates"


def test_weight_moves_to_the_signal_that_tells_individuals_apart():
    random, prior = np.random.default_rng(0), default_weights(Settings())
    signals = random.normal(0, 0.3, (60, 8, sum(map(len, prior.values()))))
    signals[:, 0, 0] += 1
    learned = learn_weights([Trial(each, np.arange(8), 0) for each in signals], prior)
    assert learned["embedding"][0] > 2 * prior["embedding"][0]
    assert (learned["patches"] < prior["patches"]).all()


def test_a_catalog_is_evaluated_on_held_out_photos(herd_catalog):
    summary = herd_catalog.evaluate().summary()
    assert "single photos" in summary["validation"]
    assert (summary["queries"], summary["individuals"], summary["top5"]) == (8, 4, 100)
    assert summary["top1"] >= 75


def test_one_photo_each_is_evaluated_on_warps_and_says_so(tmp_path):
    write_herd(tmp_path / "herd", individuals=3, shots=1)
    catalog = Catalog(tmp_path / "catalog", Settings())
    catalog.import_photos(tmp_path / "herd", crops=True)
    summary = catalog.evaluate().summary()
    assert summary["validation"].startswith("synthetic warps")
    assert (summary["queries"], summary["top1"]) == (3, 100)
