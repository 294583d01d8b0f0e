"""A trace that a person is correcting."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reid_core.geometry import Trace, size_of
from reid_core.patterns.fin.tracing import Tracer, judge_in, trace_of
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Chip, Frame

ROOM = 0.25  # around the chip, as the fin may reach beyond a wrong mask


class TraceDraft:
    def __init__(self, chip: Chip, settings: Settings) -> None:
        assert chip.photo is not None
        frame = Frame(chip.photo)
        self.view = chip.view.grown(ROOM) & frame.box
        rgb = frame.picture(self.view)
        self._tracer = Tracer(replace(chip, view=self.view, rgb=rgb, mask=chip.region.within(self.view, size_of(rgb))))
        self._judge = judge_in(settings)
        self.rgb, self.opened, self.was_corrected = self._tracer.rgb, trace_of(chip, settings), bool(chip.region.trace)

    def through(self, pins: Sequence[Sequence[float]]) -> Trace:
        """The pins are fractions of `view`."""
        return self._tracer.through(self.view.at(np.array(pins)), self._judge)
