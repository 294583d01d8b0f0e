from dataclasses import replace

import numpy as np
import pytest
import torch

from reid_core.errors import ResightError
from reid_core.geometry import Trace
from reid_core.matching.comparison import compare
from reid_core.methods import methods_in, require_method
from reid_core.methods.base import Vector, View
from reid_core.methods.fin_curve.curvature import curvature
from reid_core.methods.fin_curve.method import CLOSER_LOOK, FinCurve
from reid_core.methods.fin_curve.pairing import paired
from reid_core.methods.fin_curve.warping import alignment, likenesses
from reid_core.methods.fin_network.hyperbolic import cosh_of_distances
from reid_core.methods.fin_network.lesson import squared_soft_plus
from reid_core.methods.fin_network.samples import STEPS, Strip, at_standard_length
from reid_core.patterns.fin.edge import Edge, edge_of
from reid_core.profiles import Settings
from tests.fins.drawn import SETTINGS, fin_chip, notch

FINS = 12
METHOD = FinCurve(SETTINGS)


@pytest.fixture(scope="module")
def entries():
    return [METHOD.encode(METHOD.describe(fin_chip(individual)[0])) for individual in range(FINS)]


def scores_of(chip, entries):
    view = View(np.arange(len(entries)), np.ones(len(entries), bool))
    return METHOD.enrolled(entries).retrieve(METHOD.describe(chip), view).signals[:, 0]


@pytest.mark.parametrize("how", [{"mirrored": True}, {"gained": notch(0.45, 0.04, 0.07)}, {"side": 200}])
def test_a_fin_is_found_from_the_other_side_with_a_new_notch_or_from_afar(entries, how):
    assert [scores_of(fin_chip(each, 1, **how)[0], entries).argmax() for each in range(6)] == list(range(6))


@pytest.mark.parametrize("part", [slice(0, 450), slice(90, 600)])
def test_a_fin_is_found_despite_a_wrong_end_point(entries, part):
    for individual in range(6):
        chip, truth = fin_chip(individual, 2)
        cut = replace(chip, region=replace(chip.region, trace=Trace(truth.points[part], truth.pins)))
        assert scores_of(cut, entries).argmax() == individual


def test_the_first_pass_hands_on_the_right_fin(entries):
    crowd = [Vector(np.roll(entries[1 + at % (FINS - 1)].vector, 4 * at)) for at in range(2 * CLOSER_LOOK)]
    chip = fin_chip(0, 1)[0]
    scores = scores_of(chip, [*crowd, entries[0]])
    assert scores.argmax() == len(crowd)
    assert scores[-1] == pytest.approx(scores_of(chip, entries)[0])


def test_an_edge_aligns_with_itself_step_for_step():
    bends = curvature(edge_of(fin_chip(0)[0], SETTINGS).shape)
    steps, alike = alignment(bends, bends)
    assert steps.tolist() == [[step, step] for step in range(len(bends))]
    assert alike == pytest.approx(np.minimum((bends**2).mean(1), 3), abs=1e-4)
    assert likenesses(bends, bends[None]) == pytest.approx([alike.mean()], abs=1e-4)


def test_the_outlines_differ_where_the_notch_was_gained():
    chips = fin_chip(3, 1, gained=notch(0.5, 0.03, 0.05), mirrored=True)[0], fin_chip(3)[0]
    outline = paired(*(edge_of(chip, SETTINGS).shape for chip in chips)).first
    differing = np.flatnonzero(outline.compared & ~outline.agrees) / len(outline.agrees)
    assert len(differing) > 4 and np.median(differing) == pytest.approx(0.48, abs=0.06)
    assert outline.agrees.mean() > 0.8


def test_compare_shows_one_fin_agreeing_with_its_other_side():
    comparison = compare(fin_chip(4, 1, mirrored=True, side=320)[0], fin_chip(4, side=320)[0], SETTINGS)
    assert comparison.agreement > 0.5 and comparison.outlines.first.agrees.mean() > 0.85
    assert comparison.evidence.shares[FinCurve.name] > 0.6


def test_fin_methods_are_for_fins_only():
    assert FinCurve.name in methods_in(SETTINGS) and FinCurve.name not in methods_in(Settings())
    for name in ("fin-curve", "fin-network"):
        with pytest.raises(ResightError, match="needs the profile fin"):
            require_method(name, Settings("stripes"))


def test_colour_samples_are_the_same_from_either_side():
    chip = fin_chip(0)[0]
    edge = edge_of(chip, SETTINGS)
    mirrored = Edge(edge.points * (-1, 1) + (chip.rgb.shape[1] - 1, 0), -1)
    one, other = (
        at_standard_length(Strip.of(*each).colours()) for each in ((chip.rgb, edge), (chip.rgb[:, ::-1], mirrored))
    )
    assert one.shape == (STEPS, 16, 3)
    assert np.abs(one - other).mean() < 0.005


def test_distance_and_loss_have_their_documented_values():
    points = torch.tensor([[0.0, 0], [np.tanh(0.5), 0], [-np.tanh(0.25), 0]], dtype=torch.float64)
    assert torch.acosh(cosh_of_distances(points[1:2], points))[0].tolist() == pytest.approx([1, 0, 1.5], abs=0.01)
    expected = np.mean([(np.log1p(np.exp(4 * excess)) / 4) ** 2 for excess in (1 - 0.5 + 0.2, 1 - 1.5 + 0.2)])
    assert float(squared_soft_plus(points, torch.tensor([0, 0, 1]), 0.2)) == pytest.approx(expected)
