"""A corrected trace in the record."""

import hashlib
from dataclasses import replace

import numpy as np
import pytest

from reid_core.errors import Conflict, ResightError
from reid_core.geometry import Box, Origin, Region, Trace
from reid_core.patterns.fin.tracing import trace_of
from tests.label_studio.stand_in import StandIn


def stored_trace(catalog, animal):
    trace = catalog.store.region(catalog.animal(animal.id)).trace
    return trace and trace.to_bytes()


def test_a_trace_is_a_mask_revision_that_can_be_undone_or_reset(fin_catalog):
    catalog, (truth,) = fin_catalog(1)
    (before,), correct = catalog.animals(), catalog.correct("tester")
    heading = f"{before.digest} {list(before.box)} model".encode()
    assert (
        before.key
        == hashlib.sha256(heading + np.packbits(catalog.store.region(before).mask).tobytes()).hexdigest()[:32]
    )

    after = correct.set_trace(before, truth)
    assert after.key != before.key and after.individual == before.individual
    assert np.array_equal(trace_of(catalog.store.chip(after), catalog.settings).points, truth.points)
    with pytest.raises(Conflict, match="Corrected a trace"):
        correct.set_trace(before, None)
    with pytest.raises(ResightError, match="does not fit"):
        correct.set_trace(after, Trace(truth.points + 400, truth.pins))
    assert correct.set_trace(after, None).key == before.key
    correct.undo(catalog.history()[0].id)
    assert stored_trace(catalog, before) == truth.to_bytes()


def test_a_trace_outlives_a_new_mask_unless_that_lies_elsewhere(fin_catalog):
    catalog, (truth,) = fin_catalog(1)
    correct, region = catalog.correct("tester"), catalog.store.region(catalog.animals()[0])
    animal = correct.set_trace(catalog.animals()[0], truth)
    for mask in (region.mask, np.ones_like(region.mask)):
        animal = correct.set_mask(animal, replace(region, mask=mask))
        assert stored_trace(catalog, animal) == truth.to_bytes()
    correct.set_mask(animal, Region(Box(0, 0, 20, 20), np.ones((20, 20), bool), Origin.PERSON))
    assert stored_trace(catalog, animal) is None


def test_a_trace_survives_label_studio(fin_catalog):
    catalog, (truth,) = fin_catalog(1)
    studio, (animal,) = StandIn(catalog), catalog.animals()
    studio.sync()
    studio.annotate(animal, side="left")
    catalog.correct("tester").set_trace(animal, truth)
    assert studio.sync().received == 1
    studio.annotate(animal, side="right")
    assert studio.sync().received == 1
    assert (catalog.animal(animal.id).side, stored_trace(catalog, animal)) == ("right", truth.to_bytes())
