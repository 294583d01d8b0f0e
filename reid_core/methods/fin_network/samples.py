"""The colours at 16 places around each pixel of a traced edge."""

from dataclasses import dataclass

import cv2
import numpy as np

from reid_core.arrays import Floats, Rgb
from reid_core.geometry import Box, resize, scaled, size_of
from reid_core.patterns.fin.curves import normals, resampled, sampled, smoothed
from reid_core.patterns.fin.edge import POINTS, Edge

PIXELS = 320  # along the edge, in the picture that is sampled
STEPS = 192  # the standard length
_ANGLES = np.r_[np.arange(8) + 0.5, np.arange(8)] * np.pi / 4
# Two rings of eight: pixels along the edge, and out of the fin.
RING = np.repeat([4.0, 10.0], 8)[:, None] * np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]


@dataclass(frozen=True, eq=False)
class Strip:
    """The surroundings of an edge, at a standard size."""

    picture: Rgb
    points: Floats  # one for each pixel along the edge
    along: Floats
    outward: Floats

    @classmethod
    def of(cls, rgb: Rgb, edge: Edge) -> "Strip":
        reach = 0.1 * edge.length + 2
        box = Box.between(*(edge.points.min(0) - reach), *(edge.points.max(0) + reach)) & Box(0, 0, *size_of(rgb))
        picture = resize(rgb[box.slices], scaled(box.size, PIXELS / max(edge.length, 8)))
        points = resampled((edge.points + 0.5 - box[:2]) / box.size * size_of(picture) - 0.5, PIXELS, np.arange(POINTS))
        across = normals(smoothed(points, PIXELS / 30))
        return cls(
            cv2.GaussianBlur(picture, (0, 0), 1),
            points,
            across[:, ::-1] * np.array([-1, 1], np.float32),
            across * edge.facing,
        )

    def colours(self, ring: np.ndarray = RING, notches: np.ndarray | None = None) -> Floats:
        """Pixels x 16 x 3. With `notches`, as if the edge stood out by that much more at each pixel."""
        along, outward = np.broadcast_to(ring.T[:, None], (2, PIXELS, len(ring)))
        if notches is not None:
            pixels = np.arange(PIXELS)
            outward = outward + notches[:, None] - np.interp(pixels[:, None] + along, pixels, notches)
        places = along[..., None] * self.along[:, None] + outward[..., None] * self.outward[:, None]
        return sampled(self.picture, self.points[:, None] + places) / np.float32(255)


def at_standard_length(colours: Floats, stops: np.ndarray | None = None) -> Floats:
    """By cubic spline. `stops` run from 0 at the tip to 1 at the base."""
    from scipy.interpolate import CubicSpline

    stops = np.linspace(0, 1, STEPS) if stops is None else stops
    return CubicSpline(np.linspace(0, 1, len(colours)), colours)(np.clip(stops, 0, 1)).astype(np.float32)
