"""The trailing edge: the best path through the edge map, then settled on the photo's own pixels."""

from itertools import pairwise
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from reid_core.arrays import Floats, Rgb
from reid_core.errors import ResightError
from reid_core.geometry import Origin, Trace, size_of
from reid_core.patterns.fin.curves import arc_lengths, normals, resampled, sampled, smoothed
from reid_core.patterns.fin.edge_map import LENGTH, EdgeMap, Judge, edge_map, stock_judge
from reid_core.patterns.fin.landmarks import POINTS, edges_of, outline_of, trails_right
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Chip

EDGE_MODEL = "fin-edge"
SHARPEST_SIDE = 4096
MOST_PINS = 40
CLEAR_LEAN = 0.35  # with less, both edges are traced, and roughness has a say

_traced: WeakKeyDictionary[Chip, dict[str, Trace]] = WeakKeyDictionary()


def edge_edition(settings: Settings) -> str:
    """Changes whenever automatic traces do."""
    return model.id if (model := settings.model_called(EDGE_MODEL)) else "stock"


def judge_in(settings: Settings) -> Judge:
    return model.network().judge if (model := settings.model_called(EDGE_MODEL)) else stock_judge


def trace_of(chip: Chip, settings: Settings) -> Trace:
    """The one that a person corrected, or else the automatic one."""
    if chip.region.trace:
        return chip.region.trace
    known, edition = _traced.setdefault(chip, {}), edge_edition(settings)
    if edition not in known:
        known[edition] = Tracer(chip).automatic(judge_in(settings))
    return known[edition]


class Tracer:
    """Takes and gives pixels of the photo. It works in those of the chip's sharpest picture."""

    def __init__(self, chip: Chip) -> None:
        self.chip, self.rgb = chip, chip.sharpest(SHARPEST_SIDE)

    def automatic(self, judge: Judge) -> Trace:
        right, left = (
            self._from_mask(edge) for edge in edges_of(self.chip.mask, self.chip.region.origin != Origin.ROUGH)
        )
        lean = trails_right(right, left)
        guides = [right if lean > 0 else left] if abs(lean) > CLEAR_LEAN else [right, left]
        paths = [edge_map(self.rgb, guide).best_path(guide[[0, -1]], judge) for guide in guides]
        if len(paths) > 1 and lean + 0.25 * np.log(_roughness(paths[0]) / _roughness(paths[1])) < 0:
            paths.reverse()
        return self._settled(paths[0], paths[0][[0, -1]])

    def through(self, pins: np.ndarray, judge: Judge) -> Trace:
        """From the tip through any waypoints to the base."""
        if not 2 <= len(pins) <= MOST_PINS or not np.isfinite(pins).all():
            raise ResightError(f"A trace needs a tip, a base and at most {MOST_PINS - 2} waypoints.")
        stops = self.in_picture(pins)
        if np.linalg.norm(stops[-1] - stops[0]) < 8:
            raise ResightError("The tip and the base are too close together. Drag them to the trailing edge’s ends.")
        return self._settled(self.map_through(stops).best_path(stops, judge), stops)

    def in_picture(self, points: np.ndarray) -> Floats:
        size = np.array(size_of(self.rgb))
        return np.clip(self.chip.view.fractions(points) * size - 0.5, 0, size - 1).astype(np.float32)

    def on_mask(self, stops: np.ndarray) -> Floats:
        """The nearest points of the mask's outline."""
        outline = self._from_mask(outline_of(self.chip.mask))
        return outline[np.linalg.norm(outline - stops[:, None], axis=2).argmin(1)]

    def map_through(self, stops: np.ndarray) -> EdgeMap:
        """Along the mask's outline, bent to meet each stop. Between stops that are far from it, along a line."""
        outline, parts = self._from_mask(outline_of(self.chip.mask)), []
        for start, end in pairwise(stops):
            first, last = (int(np.linalg.norm(outline - stop, axis=1).argmin()) for stop in (start, end))
            count = (last - first + POINTS // 2) % POINTS - POINTS // 2
            arc = outline[np.linspace(first, first + count, abs(count) + 2).round().astype(int) % POINTS]
            shifts, chord = np.array([start - arc[0], end - arc[-1]]), np.linalg.norm(end - start)
            follows = np.linalg.norm(shifts, axis=1).max() < 0.25 * chord and arc_lengths(arc)[-1] < 2 * chord
            parts.append(arc + np.linspace(shifts[0], shifts[1], len(arc)) if follows else np.linspace(start, end, 8))
        return edge_map(self.rgb, np.vstack(parts).astype(np.float32))

    def _from_mask(self, points: Floats) -> Floats:
        return ((points + 0.5) / size_of(self.chip.mask) * size_of(self.rgb) - 0.5).astype(np.float32)

    def _settled(self, path: Floats, stops: np.ndarray) -> Trace:
        length, view = float(arc_lengths(path)[-1]), self.chip.view
        path = resampled(path, count := int(np.clip(length, LENGTH, 4 * LENGTH)))
        path = smoothed(path + _shifts(self.rgb, path, max(length / LENGTH, 0.7)), 0.6 * count / LENGTH)
        points, pins = (view.at(np.clip((each + 0.5) / size_of(self.rgb), 0, 1)) for each in (path, stops))
        return Trace(points, pins)


def _roughness(path: Floats) -> float:
    """Of the upper part, which water does not hide."""
    even = resampled(path, LENGTH)
    offsets = ((smoothed(even, 2) - smoothed(even, 8)) * normals(smoothed(even, 8))).sum(1)
    return float(np.abs(offsets[LENGTH // 8 : LENGTH * 3 // 4]).mean() / (arc_lengths(path)[-1] + 1e-6) + 1e-6)


def _shifts(rgb: Rgb, path: Floats, unit: float) -> Floats:
    """Across the path, by up to a pixel or two of the map, to where the colour changes fastest."""
    across, offsets = normals(smoothed(path, 1.5 * len(path) / LENGTH)), np.linspace(-3, 3, 25) * unit
    strip = sampled(rgb, path[:, None] + across[:, None] * offsets[:, None]).astype(np.float32)
    change = (np.gradient(cv2.GaussianBlur(strip, (0, 0), 2, sigmaY=len(path) / LENGTH), axis=1) ** 2).sum(2)
    weights = (change + 1e-3) ** 2 * np.exp(-((offsets / unit) ** 2) / 2)
    return across * (weights @ offsets / weights.sum(1))[:, None]
