import numpy as np
import pytest

from reid_core.catalog.teachers.fin_edge import FinEdge
from reid_core.errors import ResightError
from reid_core.learning.training import trainer
from reid_core.learning.training.loop import run_steps
from reid_core.learning.training.watching import Run
from reid_core.methods.base import View
from reid_core.methods.fin_curve.method import FinCurve
from reid_core.methods.fin_network.method import FinEmbedding
from reid_core.methods.trained import Course
from reid_core.patterns.fin.tracing import trace_of
from reid_core.progress import silent
from tests.fins.drawn import SETTINGS, distances, fin_chip

RIM = 0.012


def test_corrected_traces_teach_the_tracer_that_a_pale_rim_is_fin(fin_catalog):
    catalog, truths = fin_catalog(5, rim=RIM)
    with pytest.raises(ResightError, match="at least 4 photos, and there are 0"):
        catalog.train(FinEdge.name)
    for animal, truth in zip(catalog.animals(), truths, strict=True):
        catalog.correct("tester").set_trace(animal, truth)
    trained = FinEdge.teach(catalog.store, FinEdge.recipe(changes=["steps=300"]), Run())
    assert trained.former_score < 50 and trained.score > 85 and len(trained.seen) == 4

    taught = trainer.holding(SETTINGS, FinEdge.name, trained.network)
    chip, truth = fin_chip(20, 1, rim=RIM, mirrored=True)
    before, after = (distances(truth.points[60:540], trace_of(chip, each).points).mean() for each in (SETTINGS, taught))
    assert before > 3 and after < 1.5
    assert FinCurve.edition(taught) != FinCurve.edition(SETTINGS)


def test_the_network_learns_to_find_fins_from_the_other_side():
    chips = [fin_chip(at // 2, at % 2, side=320)[0] for at in range(12)]
    recipe = FinEmbedding.recipe(changes=["steps=60", "individuals=6", "channels=16", "invented=0"])
    network, small = (
        trainer.untrained(FinEmbedding, recipe, SETTINGS, 0),
        [FinEmbedding.for_course(chip, SETTINGS) for chip in chips],
    )
    course, run = Course(small, np.arange(12) // 2, SETTINGS, 0, silent, lambda: False), Run()
    run_steps(FinEmbedding.lesson(network, course), recipe, lambda: 0, run, "")
    assert np.mean([loss for _, loss in run.curves.loss[-10:]]) < 0.3 * run.curves.loss[0][1]
    method = FinEmbedding(trainer.holding(SETTINGS, FinEmbedding.name, network))
    method = method.enrolled([method.describe(chip) for chip in chips[::2]])
    queries, view = [fin_chip(at, 2, mirrored=True)[0] for at in range(6)], View(np.arange(6), np.ones(6, bool))
    scores = [method.retrieve(method.describe(query), view) for query in queries]
    assert sum(each.signals.argmax() == at for at, each in enumerate(scores)) >= 5
    explanation = method.explain(queries[0], chips[0], scores[0], 0)
    assert 0.3 < explanation.query_heat.max() <= 1 and explanation.alike(0.5, 0.5).max() == pytest.approx(1)
