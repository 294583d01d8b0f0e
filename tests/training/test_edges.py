"""Ties between models, a run resumed with another time limit, and a model that its catalog's profile has left."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from reid_core import Settings
from reid_core.catalog.upkeep import examples_of
from reid_core.errors import ResightError
from reid_core.learning.evaluation import score_queries
from reid_core.learning.labelled_set import evaluate_entries
from reid_core.learning.training import loop
from reid_core.learning.training.validation import Found, lead_of, stands_out_more
from reid_core.learning.training.watching import Run, Trained
from reid_core.models.networks import Lesson
from reid_core.models.trained import TrainedModel
from reid_core.progress import silent
from reid_core.recipes import Recipe


class Shrinking(Lesson):
    def __init__(self):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.ones(1))

    def forward(self, random):
        return self.weight.square().sum()


def test_a_lead_does_not_depend_on_the_scale_of_the_scores():
    scores, is_true = np.array([4.0, 2, -2, -4]), np.array([True, False, False, False])
    assert lead_of(scores, is_true) == lead_of(scores + 7, is_true) == pytest.approx(2 / 10**0.5)
    assert lead_of(100 * scores, ~is_true) == pytest.approx(-2 / 10**0.5)


@pytest.mark.parametrize(
    ("score", "lead", "better"), [(100, 2.5, True), (100, 2.01, False), (100, 1.5, False), (99, 2.5, False)]
)
def test_a_tie_goes_to_the_model_whose_matches_clearly_stand_out_more(score, lead, better):
    wins_tie = stands_out_more([Found(1, 1, lead)], [Found(1, 1, 2)])
    assert Trained(None, frozenset(), "warps", score, 50, 100, wins_tie).is_better == better


def test_a_run_that_had_a_time_limit_resumes_without_one(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)
    recipe, steps = Recipe(steps=10, learning_rate=0.1), []

    def hurry_then_stop(stage, done, total):
        limited.started -= 1800
        if done >= 50:
            raise KeyboardInterrupt

    limited = Run(minutes=60, checkpoint=tmp_path / "checkpoint", progress=hurry_then_stop)
    with pytest.raises(KeyboardInterrupt):
        loop.run_steps(Shrinking(), recipe, lambda: 0.0, limited, "same")
    unlimited = Run(checkpoint=limited.checkpoint, progress=lambda stage, done, total: steps.append(done))
    loop.run_steps(Shrinking(), recipe, lambda: 0.0, unlimited, "same")
    assert (len(steps), steps[-1]) == (8, 100)


def test_a_model_for_another_profile_is_left_out_of_an_evaluation(herd_catalog):
    settings = herd_catalog.settings
    query, *gallery = examples_of(herd_catalog.store, herd_catalog.animals(), settings, silent).values()
    left = TrainedModel("fin-network", "left", lambda: None, lambda: frozenset([query.photo]))
    (result,) = score_queries(gallery, [query], replace(settings, trained=(left,)), "embedding", silent)
    assert list(result.outcomes) == ["embedding"]


def test_a_table_is_not_read_for_a_method_of_another_profile():
    with pytest.raises(ResightError, match="needs the profile fin"):
        evaluate_entries([], Settings(), True, "fin-network")
