"""A traced edge in the form that the methods compare, the same from either side of the fin."""

from dataclasses import dataclass

import cv2
import numpy as np

from reid_core.arrays import Floats
from reid_core.geometry import fitted, size_of
from reid_core.patterns.fin.curves import arc_lengths, normals, resampled, sampled, smoothed
from reid_core.patterns.fin.tracing import trace_of
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Chip

POINTS = 1024
COURSE = 0.02  # of the edge; what is finer than this is a notch, and takes up no length
HEAT_SIDE, HEAT_REACH = 64, 0.12


@dataclass(frozen=True, eq=False)
class Edge:
    points: Floats  # in pixels of the chip, evenly spaced along the edge's course
    facing: int  # 1 if the water behind the fin is on the right, else -1

    @property
    def course(self) -> Floats:
        return smoothed(self.points, COURSE * POINTS)

    @property
    def length(self) -> float:
        return max(float(arc_lengths(self.course)[-1]), 1.0)

    @property
    def shape(self) -> Floats:
        """From the tip, of length one, and mirrored if need be so that the water is on the right."""
        return ((self.points - self.points[0]) * (self.facing, 1) / self.length).astype(np.float32)

    def fractions(self, chip: Chip, count: int) -> Floats:
        return (resampled(self.points + 0.5, count, np.arange(POINTS)) / size_of(chip.rgb)).astype(np.float32)

    def nearest(self, chip: Chip, count: int, x: float, y: float) -> int:
        """Which of `count` points is nearest to a spot, given in fractions of the chip."""
        return int(np.linalg.norm((self.fractions(chip, count) - (x, y)) * size_of(chip.rgb), axis=1).argmin())

    def heat(self, chip: Chip, values: np.ndarray) -> Floats:
        """Values along the edge, spread over the part of the chip near it."""
        size = size_of(chip.rgb)
        grid = np.dstack(np.meshgrid(*((np.arange(side) + 0.5) / side for side in fitted(size, HEAT_SIDE))))
        distances = np.linalg.norm((grid[:, :, None] - self.fractions(chip, len(values))) * size, axis=3)
        heat = values[distances.argmin(2)] * np.exp(-((distances.min(2) / (HEAT_REACH * self.length)) ** 2))
        return cv2.GaussianBlur(heat.astype(np.float32), (0, 0), 0.6)


def edge_of(chip: Chip, settings: Settings) -> Edge:
    even = resampled(chip.view.fractions(trace_of(chip, settings).points) * size_of(chip.rgb) - 0.5, POINTS)
    points = resampled(even, POINTS, arc_lengths(smoothed(even, COURSE * POINTS)))
    return Edge(points, _facing(chip, Edge(points, 1)))


def _facing(chip: Chip, edge: Edge) -> int:
    """By the side on which the mask lies; where that is unclear, by the side on which its middle does."""
    course, mask = edge.course[::16], chip.mask.astype(np.float32)
    steps = normals(course)[:, None] * (edge.length * np.array([0.03, 0.08, 0.15]))[:, None]
    lead = float(sampled(mask, course[:, None] - steps).mean() - sampled(mask, course[:, None] + steps).mean())
    if abs(lead) < 0.1:
        lead = course[:, 0].mean() - np.average(np.arange(mask.shape[1]), weights=mask.sum(0) + 1e-6)
    return 1 if lead >= 0 else -1
