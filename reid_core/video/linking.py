"""Links sightings into trails: boxes that overlap most, and by more than a threshold, are one animal."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reid_core.arrays import Grey
from reid_core.geometry import Box, size_of
from reid_core.video.motion import shift_of
from reid_core.video.trails import Sighting, Trail

PATIENCE_SECONDS = 2.5  # for an animal that is hidden, or that the detector misses
FLOW_SECONDS = 0.3  # frames further apart than this are linked by their boxes alone


@dataclass(eq=False)
class _Open:
    trail: Trail
    shift: np.ndarray  # since its last sighting, in the clip's pixels
    missed: bool = False

    def overlap(self, box: Box) -> float:
        """Where it was counts too, as an animal that passes in front drags the flow along."""
        last = self.trail.sightings[-1].box
        x, y = np.rint(last[:2] + self.shift).astype(int).tolist()
        return max(box.iou(last), box.iou(Box(x, y, *last.size)))


class Linker:
    def __init__(self, frame: Box, overlap: float) -> None:
        self.trails: list[Trail] = []  # in order of appearance
        self._frame, self._overlap = frame, overlap
        self._open: list[_Open] = []
        self._last: tuple[float, Grey] | None = None

    def carry(self, time: float, grey: Grey) -> None:
        """Moves the open trails on to this frame. One whose picture is suddenly another, as at a cut, ends."""
        if self._last and time - self._last[0] <= FLOW_SECONDS:
            scale, carried = np.divide(size_of(grey), self._frame.size), []
            for each in self._open:
                box = each.trail.sightings[-1].box
                shift = shift_of(np.r_[(box[:2] + each.shift) * scale, box.size * scale], self._last[1], grey)
                if shift is not None:
                    each.shift += shift / scale
                    carried.append(each)
            self._open = carried
        self._last = time, grey
        for each in self._open:
            if not each.missed:
                each.trail.end = time

    def link(self, time: float, sightings: Sequence[Sighting]) -> None:
        """All that the detector saw in one frame."""
        pairs = [(each.overlap(seen.box), each, at) for each in self._open for at, seen in enumerate(sightings)]
        trails: dict[int, Trail] = {}
        for overlap, each, at in sorted(pairs, key=lambda pair: -pair[0]):
            if overlap > self._overlap and at not in trails and each in self._open:
                trails[at] = each.trail
                self._open.remove(each)
        self._open = [each for each in self._open if time - each.trail.sightings[-1].time < PATIENCE_SECONDS]
        for each in self._open:
            each.missed = True
        for at, seen in sorted(enumerate(sightings), key=lambda pair: pair[1].box.x):
            if (trail := trails.get(at)) is None:
                self.trails.append(trail := Trail([], time))
            trail.sightings.append(seen)
            trail.end = time
            self._open.append(_Open(trail, np.zeros(2)))
