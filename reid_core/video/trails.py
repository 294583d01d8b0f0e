"""What the detector saw in a clip, linked over time."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from reid_core.geometry import Box


class Detection(NamedTuple):
    box: Box
    confidence: float
    names: Mapping[int, float] | None = None  # by individual, from a detector that also names


@dataclass(frozen=True, slots=True)
class Sighting:
    frame: int
    time: float
    detection: Detection
    quality: float  # for matching; only to compare with others of its trail
    neighbours: tuple[Box, ...] = ()  # the other animals in this frame

    @property
    def box(self) -> Box:
        return self.detection.box


@dataclass(eq=False)
class Trail:
    """One animal's sightings, in order."""

    sightings: list[Sighting] = field(repr=False)
    end: float  # until when it was followed, which may be a little after its last sighting

    @property
    def start(self) -> float:
        return self.sightings[0].time

    @property
    def prominence(self) -> float:
        """Large, sure and long in view."""
        return sum(each.box.area * each.detection.confidence for each in self.sightings)

    def box_at(self, time: float) -> Box | None:
        """Between two sightings it moves evenly."""
        if not self.start <= time <= self.end:
            return None
        at = bisect_right(self.sightings, time, key=lambda each: each.time)
        if at == len(self.sightings):
            return self.sightings[-1].box
        before, after = self.sightings[at - 1 : at + 1]
        share = (time - before.time) / (after.time - before.time)
        return Box(*(round(old + share * (new - old)) for old, new in zip(before.box, after.box, strict=True)))
