"""How likely each pixel near a guide line is to lie on the fin's edge."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import cv2
import numpy as np

from reid_core.arrays import Floats, Mask, Rgb
from reid_core.geometry import Box, Size, resize, scaled, size_of
from reid_core.patterns.fin.curves import arc_lengths, normals, resampled, sampled, smoothed

LENGTH = 400  # pixels of the map along the guide
BAND = 36  # pixels of the map on either side of it
SIDES = np.array([5, 8, 11, 15, 20])  # how far from the guide the colours of fin and water are read
STEP_COST = 0.04  # of a pixel that is surely on the edge
WEIGHTS, BIAS = np.array([2.2, 1.6, 1.2, 0.8, -1.0, -1.6, 0, 0, 0], np.float32), -3.2

Judge: TypeAlias = Callable[[Floats], Floats]  # pixels x cues -> the log-odds that each is on the edge


def stock_judge(cues: Floats) -> Floats:
    return cues @ WEIGHTS + np.float32(BIAS)


@dataclass(frozen=True, eq=False)
class EdgeMap:
    band: Mask
    cues: Floats  # of each pixel in the band
    corner: np.ndarray  # of the map in the picture
    zoom: np.ndarray

    def to_map(self, points: np.ndarray) -> np.ndarray:
        return (points - self.corner + 0.5) * self.zoom - 0.5

    def to_picture(self, points: np.ndarray) -> np.ndarray:
        return (points + 0.5) / self.zoom + self.corner - 0.5

    def best_path(self, stops: np.ndarray, judge: Judge) -> Floats:
        """Through each of these points of the picture in turn."""
        from skimage.graph import route_through_array

        costs = np.where(self.band, STEP_COST - np.log(self.likelihood(judge) + 1e-6), -1)
        cells = np.clip(self.to_map(stops).round(), 0, np.subtract(size_of(costs), 1)).astype(int)[:, ::-1]
        legs = [route_through_array(costs, tuple(start), tuple(end))[0][1:] for start, end in pairwise(cells)]
        path = np.array([cells[0], *(cell for leg in legs for cell in leg), cells[-1]])[:, ::-1]
        return self.to_picture(smoothed(path, 1.2)).astype(np.float32)

    def likelihood(self, judge: Judge) -> Floats:
        """Zero outside the band."""
        chances = np.zeros(self.band.shape, np.float32)
        chances[self.band] = 1 / (1 + np.exp(-np.clip(judge(self.cues), -12, 12)))
        return chances


def edge_map(rgb: Rgb, guide: Floats) -> EdgeMap:
    """The guide is a rough course of the edge, inside the picture."""
    zoom = LENGTH / max(float(arc_lengths(guide)[-1]), 8)
    reach = (BAND + 4) / zoom + 1
    box = Box.between(*(guide.min(0) - reach), *(guide.max(0) + reach)) & Box(0, 0, *size_of(rgb))
    picture = resize(rgb[box.slices], scaled(box.size, zoom)).astype(np.float32)
    zooms = np.divide(size_of(picture), box.size)
    line = resampled((guide - box[:2] + 0.5) * zooms - 0.5, LENGTH)
    distance = distance_to(line, size_of(picture))
    band = distance <= BAND
    return EdgeMap(band, _cues(picture, line, band, distance), np.array(box[:2]), zooms)


def distance_to(line: np.ndarray, size: Size) -> Floats:
    pixels = np.clip(line.round(), 0, np.subtract(size, 1)).astype(np.int32)
    return cv2.distanceTransform(cv2.polylines(np.ones(size[::-1], np.uint8), [pixels], False, 0), cv2.DIST_L2, 5)


def _cues(picture: Floats, line: Floats, band: Mask, distance: Floats) -> Floats:
    """Colours are measured against their own scatter and against the step from fin to water at that place."""
    course = smoothed(line, 6)
    across = normals(course)
    one, other = (sampled(picture, course[:, None] + across[:, None] * sign * SIDES[:, None]) for sign in (1, -1))
    (one_mean, one_scatter), (other_mean, other_scatter) = _local_colour(one), _local_colour(other)
    step, middle = one_mean - other_mean, (one_mean + other_mean) / 2
    scatter = one_scatter + other_scatter
    scatter += np.eye(3) * (0.01 * np.trace(scatter) + 1)
    axis = step @ np.linalg.inv(scatter)
    contrast = (axis * step).sum(1, keepdims=True)
    axis /= contrast + 0.15 * np.median(contrast) + 1e-6
    nearest = _nearest(course, size_of(band))
    local = np.c_[axis, -(axis * middle).sum(1), across].astype(np.float32)[nearest]
    side = np.einsum("ijk,ijk->ij", picture, local[..., :3]) + local[..., 3]  # from -0.5 to 0.5 across the edge
    side = cv2.GaussianBlur(side, (0, 0), 0.9)
    parted, fine, coarse = _slope(np.tanh(4 * side)), _slope(side), _slope(cv2.GaussianBlur(side, (0, 0), 1.8))
    facing = np.einsum("ij,ij->i", coarse[band], local[band][:, 4:])
    parted, fine, coarse = (np.hypot(*each[band].T) for each in (parted, fine, coarse))
    any_colour = np.sqrt((_slope(cv2.GaussianBlur(picture, (0, 0), 1))[band] ** 2).sum((1, 2)))
    tone = picture[band].mean(1)
    cues = [
        *(_against_the_best(each, nearest[band], distance[band]) for each in (parted, fine, coarse, any_colour)),
        np.maximum(-facing / (coarse + 0.02), 0),  # the step goes the wrong way
        np.sqrt(distance[band] / BAND),
        np.minimum(np.abs(side[band]), 1.5),
        np.tanh((tone - middle.mean(1)[nearest[band]]) / 40),
        nearest[band] / LENGTH,
    ]
    return np.stack(cues, axis=1, dtype=np.float32)


def _local_colour(samples: Floats) -> tuple[np.ndarray, np.ndarray]:
    """The mean at each place along the line, and the covariance about it."""
    mean = cv2.GaussianBlur(np.median(samples, axis=1), (1, 0), 0.1, sigmaY=12)
    rest = (samples - mean[:, None]).reshape(-1, 3)
    return mean, rest.T @ rest / len(rest)


def _nearest(line: Floats, size: Size) -> np.ndarray:
    """For each pixel, roughly the number of the nearest point."""
    x, y = np.meshgrid(*(np.arange(0, side, 4, dtype=np.float32) + 1.5 for side in size))
    coarse = ((x[..., None] - line[::4, 0]) ** 2 + (y[..., None] - line[::4, 1]) ** 2).argmin(2) * 4
    fine = cv2.resize(coarse.astype(np.float32), None, fx=4, fy=4, interpolation=cv2.INTER_LINEAR)
    return fine[: size[1], : size[0]].astype(np.intp)


def _slope(picture: Floats) -> Floats:
    return np.stack([cv2.Sobel(picture, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1))], axis=-1)


def _against_the_best(strength: Floats, places: np.ndarray, distance: Floats) -> Floats:
    """As a share of the strongest near the guide thereabouts, so that a faint stretch is followed like a clear one."""
    best, near = np.zeros(LENGTH // 4 + 1, np.float32), distance < 7
    np.maximum.at(best, places[near] // 4, strength[near])
    best = cv2.GaussianBlur(best[:, None], (1, 0), 0.1, sigmaY=3)[:, 0]
    return np.minimum(strength / (best[places // 4] + 1e-6), 1.2)
