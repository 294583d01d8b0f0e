"""A trained method joins the default search only where it helps."""

import numpy as np
import pytest

from reid_core.learning.weights import Trial, admit
from reid_core.methods import METHODS

TRAINED = "pattern-softmax"


@pytest.mark.parametrize(("telling", "admitted"), [(0.0, False), (0.5, True)])
def test_only_a_signal_that_tells_individuals_apart_gets_a_weight(telling, admitted):
    random, width = np.random.default_rng(0), len(METHODS[TRAINED].default_weights)
    trials = []
    for _ in range(40):
        signals = random.normal(size=(20, 2 + width)) * ([1, 1] + [0.15] * width)
        signals[0] += [1.5, 0] + [telling] * width
        trials.append(Trial(signals, np.arange(20), 0))
    weights = admit(trials, {"embedding": np.array([1.5, 0]), TRAINED: np.zeros(width)})
    assert weights[TRAINED].any() == admitted
    assert weights["embedding"] == pytest.approx([1.5, 0], abs=0.6 * admitted)
