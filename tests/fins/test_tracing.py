import numpy as np
import pytest

from reid_core.errors import ResightError
from reid_core.geometry import Box, Origin, Region
from reid_core.patterns.fin.draft import TraceDraft
from reid_core.patterns.fin.edge import edge_of
from reid_core.patterns.fin.tracing import trace_of
from reid_core.segmentation.chip import make_chip
from tests.fins.drawn import SETTINGS, distances, fin_chip


@pytest.mark.parametrize("how", [{}, {"mirrored": True}, {"body": True, "side": 300}, {"side": 2000}])
def test_the_trace_follows_every_notch_from_tip_to_base(how):
    chip, truth = fin_chip(1, 1, **how)
    trace, side = trace_of(chip, SETTINGS), how.get("side", 480)
    assert np.linalg.norm(trace.pins - truth.pins, axis=1).max() < 0.08 * side
    missed = distances(truth.points[60:540], trace.points)
    assert missed.mean() < 1.2 and missed.max() < 0.008 * side
    assert edge_of(chip, SETTINGS).facing == (-1 if how.get("mirrored") else 1)


@pytest.mark.parametrize("box", [Box(0, 0, 1, 1), Box(0, 0, 90, 2), Box(5, 5, 3, 80), Box(0, 0, 96, 96)])
def test_what_is_no_fin_still_gets_an_edge(box):
    region, view = Region(box, np.ones(box.size[::-1], bool), Origin.PERSON), Box(0, 0, 96, 96)
    for seen in (view, box):
        chip = make_chip(region, seen, np.zeros((*seen.size[::-1], 3), np.uint8), region.within(seen), "")
        assert np.isfinite(edge_of(chip, SETTINGS).shape).all()


def test_a_corrected_trace_keeps_to_its_pins_and_finds_the_edge_between_them():
    chip, truth = fin_chip(2)
    draft = TraceDraft(chip, SETTINGS)
    pins = np.array([truth.points[100], truth.points[300] + (30, 0), truth.points[500]])
    trace = draft.through(draft.view.fractions(pins))
    assert trace.pins == pytest.approx(pins, abs=0.01)
    assert distances(pins, trace.points).max() < 3
    without_waypoint = draft.through(draft.view.fractions(pins[[0, 2]]))
    assert distances(without_waypoint.points, truth.points).max() < 2.5


@pytest.mark.parametrize("pins", [[[0.5, 0.5]], [[0.5, 0.5]] * 2, [[0, 0], [np.nan, 1]], [[0, 0], [1, 1]] * 21])
def test_unusable_pins_are_refused(pins):
    with pytest.raises(ResightError, match="tip"):
        TraceDraft(fin_chip(2)[0], SETTINGS).through(pins)
