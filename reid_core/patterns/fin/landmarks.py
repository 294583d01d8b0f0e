"""Reads a mask's outline: where the fin's tip is, where each edge meets the back or the water, and which trails."""

import cv2
import numpy as np

from reid_core.arrays import Floats, Mask
from reid_core.geometry import Box, size_of
from reid_core.patterns.fin.curves import arc_lengths, resampled, smoothed

POINTS = 1200  # around the outline
FLATTEST = 0.55  # the slope at which an edge has become the back or the waterline
MOSTLY_FIN = 0.45  # of the mask
GIVE_UP = 0.3  # of the descent so far, lost to running level


def outline_of(mask: Mask) -> Floats:
    """Of its largest part, clockwise. The photo's own border counts as outline."""
    outlines, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    height, width = mask.shape
    largest = max(outlines, key=cv2.contourArea, default=np.zeros((1, 1, 2)))[::-1, 0]
    if len(largest) < 12:
        largest = np.array([[0, 0], [width - 1, 0], [width - 1, height - 1], [0, height - 1]])
    return resampled(np.vstack([largest, largest[:1]]), POINTS + 1)[:-1]


def edges_of(mask: Mask, boxed: bool) -> tuple[Floats, Floats]:
    """The right and the left edge of the fin, each from the tip to the base. A `boxed` mask may end at a box."""
    right, left = _edges(mask, boxed)
    both = np.vstack([right, left])
    fin = Box.between(*both.min(0), *both.max(0))
    near = fin.grown(0.6) & Box(0, 0, *size_of(mask))
    if mask[near.slices].sum() > MOSTLY_FIN * mask.sum() or min(near.size) < 16:
        return right, left
    right, left = _edges(mask[near.slices], boxed)  # on a whole body, the first look is too coarse
    corner = np.array(near[:2], np.float32)
    return right + corner, left + corner


def _edges(mask: Mask, boxed: bool) -> tuple[Floats, Floats]:
    outline = outline_of(mask)
    around = np.roll(outline, -_tip(outline, mask), axis=0)
    around = np.vstack([around, around[:1]])
    first, last = (outline[:, 0].min(), outline[:, 0].max()) if boxed else (0, mask.shape[1] - 1)
    border = np.array([[first, 0], [last, len(mask) - 1]])
    right, left = (side[: _base(side, border) + 1] for side in (around, around[::-1]))
    return right, left


def trails_right(right: Floats, left: Floats) -> float:
    """Above zero if the right edge trails. A fin leans back, and its leading edge bulges more."""
    height = max(min(right[-1, 1], left[-1, 1]) - right[0, 1], 1)
    right, left = (edge[: max(3, int((edge[:, 1] >= edge[0, 1] + height).argmax()) + 1)] for edge in (right, left))
    lean = (2 * right[0, 0] - right[:, 0].mean() - left[:, 0].mean()) / height
    return float(lean + 4 * (-_bulge(left) - _bulge(right)))


def _bulge(edge: Floats) -> float:
    """To the right of its chord, in chord lengths. The rounding of the tip is left out."""
    edge = edge[len(edge) // 8 :]
    chord = edge[-1] - edge[0]
    return float(((edge - edge[0]) @ (chord[1], -chord[0])).mean() / (chord @ chord + 1e-9))


def _tip(outline: Floats, mask: Mask) -> int:
    """The high point that juts up most sharply, then the sharpest bend near it."""

    def jut(reach: int) -> np.ndarray:
        ends = np.roll(outline, reach, axis=0) + np.roll(outline, -reach, axis=0)
        return (outline - ends / 2) / (reach * step)

    step = arc_lengths(outline)[-1] / POINTS + 1e-9
    height = (outline[:, 1].max() - outline[:, 1]) / (np.ptp(outline[:, 1]) + 1e-9)
    cut_off, width = np.zeros(POINTS), mask.shape[1]  # a corner where the photo's side cuts a body is no tip
    for column in (0, width - 1):
        if mask[:, column].sum() > 0.25 * np.ptp(outline[:, 1]):
            cut_off[np.abs(outline[:, 0] - column) < 0.06 * width] = 1
    peak = int((height - cut_off - jut(POINTS // 30)[:, 1] - jut(POINTS // 12)[:, 1]).argmax())
    near = (peak + np.arange(-POINTS // 40, POINTS // 40)) % POINTS
    return int(near[(np.linalg.norm(jut(POINTS // 20)[near], axis=1) - cut_off[near]).argmax()])


def _base(side: Floats, border: np.ndarray) -> int:
    """How far the outline runs from the tip before it levels out, turns back or meets the border."""
    side = side[: POINTS * 3 // 5]
    steps = np.diff(smoothed(side, POINTS / 80), axis=0)
    depth = side[1:, 1] - side[0, 1]
    under_way = np.maximum.accumulate(depth) > 0.3 * depth.max()
    at_border = ((side[1:] < border[0] + 1.5) | (side[1:] > border[1] - 1.5)).any(1)
    descent = np.where(
        at_border & under_way, -np.abs(steps).sum(1), steps[:, 1] - FLATTEST * np.abs(steps[:, 0])
    ).cumsum()
    best = np.maximum.accumulate(descent)
    lost = (best - descent > GIVE_UP * best) & (best > 0.12 * depth.max())
    return max(int(descent[: int(lost.argmax()) if lost.any() else None].argmax()), POINTS // 100)
