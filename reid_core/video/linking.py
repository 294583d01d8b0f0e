"""Links sightings into trails: boxes that overlap most, and by more than a threshold, are one animal."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from reid_core.arrays import Grey
from reid_core.geometry import Box, size_of
from reid_core.video.motion import shift_of
from reid_core.video.trails import Sighting, Trail

PATIENCE_SECONDS = 2.5  # for an animal that is hidden, or that the detector misses
FLOW_SECONDS = 0.3  # frames further apart than this are linked by their boxes alone
# Shares of a box that the flow follows. Below the first it is lost; so too on a fall from the third to the second.
LEAST_HELD, LOOSELY_HELD, FIRMLY_HELD = 0.1, 0.55, 0.85
SECOND_BOX = 0.35  # IoU with a box that continues a trail, above which another begins none


@dataclass(eq=False)
class _Open:
    trail: Trail
    grey: Grey  # the frame of its last sighting
    held: float = 0.0  # the share of its box that the flow last followed
    shift: np.ndarray = field(default_factory=lambda: np.zeros(2))  # since the sighting, in the clip's pixels
    missed: bool = False  # by the detector
    lost: bool = False  # by the flow: its picture was suddenly another, as at a cut or behind a passer-by

    @property
    def box(self) -> Box:
        return self.trail.sightings[-1].box

    @property
    def carried(self) -> Box:
        x, y = np.rint(self.box[:2] + self.shift).astype(int).tolist()
        return Box(x, y, *self.box.size)

    def overlap(self, box: Box) -> float:
        """Where it was counts too, as an animal that passes in front drags the flow along."""
        return 0 if self.lost else max(box.iou(self.box), box.iou(self.carried))


class Linker:
    def __init__(self, frame: Box, overlap: float) -> None:
        self.trails: list[Trail] = []  # in order of appearance
        self._frame, self._overlap = frame, overlap
        self._open: list[_Open] = []
        self._time, self._grey = 0.0, np.zeros((1, 1), np.uint8)

    def carry(self, time: float, grey: Grey) -> None:
        """Moves the open trails on to this frame."""
        for each in self._open:
            if not each.lost and time - self._time <= FLOW_SECONDS:
                self._move(each, self._grey, grey)
            if not each.lost and not each.missed:
                each.trail.end, each.trail.last_box = time, each.carried & self._frame
        self._time, self._grey = time, grey

    def link(self, sightings: Sequence[Sighting]) -> None:
        """All that the detector saw in the frame that was carried to last."""
        for each in self._open:
            if each.lost:  # it counts again if it is back where it was, and looks as it did
                each.shift, each.held = np.zeros(2), 1.0
                self._move(each, each.grey, self._grey)
        continued = self._continued(sightings)
        taken = [sightings[at].box for at in continued]
        self._open = [each for each in self._open if self._time - each.trail.sightings[-1].time < PATIENCE_SECONDS]
        for each in self._open:
            each.missed = True
        for at, seen in sorted(enumerate(sightings), key=lambda pair: pair[1].box.x):
            if at in continued:
                trail, held = continued[at].trail, continued[at].held
            elif all(seen.box.iou(box) <= SECOND_BOX for box in taken):
                trail, held = Trail([], self._time, seen.box), 0.0
                self.trails.append(trail)
            else:
                continue
            trail.sightings.append(seen)
            trail.end, trail.last_box = self._time, seen.box
            self._open.append(_Open(trail, self._grey, held))

    def _continued(self, sightings: Sequence[Sighting]) -> dict[int, _Open]:
        """The trail of each sighting that has one, taken off the open list. The greatest overlap chooses first."""
        pairs = [(each.overlap(seen.box), each, at) for each in self._open for at, seen in enumerate(sightings)]
        trails = {}
        for overlap, each, at in sorted(pairs, key=lambda pair: -pair[0]):
            if overlap > self._overlap and at not in trails and each in self._open:
                trails[at] = each
                self._open.remove(each)
        return trails

    def _move(self, each: _Open, before: Grey, after: Grey) -> None:
        scale = np.divide(size_of(after), self._frame.size)
        shift, held = shift_of(np.r_[(each.box[:2] + each.shift) * scale, each.box.size * scale], before, after)
        each.lost = held < (LOOSELY_HELD if each.held > FIRMLY_HELD else LEAST_HELD)
        each.shift, each.held = each.shift + shift / scale, held
