"""What the detector saw in a clip, linked over time."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reid_core.geometry import Box

LINGER_SECONDS = 0.06  # for the frames between those that are followed


class Detection(NamedTuple):
    box: Box
    confidence: float
    names: Mapping[int, float] | None = None  # by individual, from a detector that also names


@dataclass(frozen=True, eq=False, slots=True)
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
    last_box: Box  # where it was then

    @property
    def start(self) -> float:
        return self.sightings[0].time

    @property
    def prominence(self) -> float:
        """Large, sure and long in view."""
        return sum(each.box.area * each.detection.confidence for each in self.sightings)

    @cached_property
    def path(self) -> np.ndarray:
        """Rows of time, x, y, width and height. Between two of them the box moves evenly."""
        return np.array([*((each.time, *each.box) for each in self.sightings), (self.end, *self.last_box)])

    def box_at(self, time: float) -> Box | None:
        if not self.start <= time <= self.end + LINGER_SECONDS:
            return None
        times, *sides = self.path.T
        return Box(*(round(float(np.interp(time, times, side))) for side in sides))
