"""Pictures of two fins' edges, laid over each other."""

from itertools import groupby

import numpy as np

from reid_core.arrays import Rgb
from reid_core.geometry import resize, scaled, size_of
from reid_core.matching.drawing import draw_line
from reid_core.methods.fin_curve.pairing import Outline, Pairing

AGREES, DIFFERS, NOT_COMPARED = (0, 114, 178), (230, 110, 0), (175, 175, 175)
APART = 0.09  # of the edge's length: the second outline is drawn this far to the right of the first


def outlines_picture(pairing: Pairing, side: int = 420) -> Rgb:
    """The two edges next to each other, with their tips up."""
    own, other = pairing.first.points, pairing.second.points
    chord = (own[-1] - own[0]) @ (1, 1j)
    lines = [each @ (1, 1j) * np.exp(1j * (np.pi / 2 - np.angle(chord))) for each in (own, other)]
    lines = [np.c_[line.real + shift, line.imag] for line, shift in zip(lines, (0, APART), strict=True)]
    low, high = np.vstack(lines).min(0), np.vstack(lines).max(0)
    picture = np.full((side, side * 3 // 5, 3), 255, np.uint8)
    zoom = 0.92 * (size_of(picture) / (high - low + 1e-6)).min()
    for line, outline in zip(lines, (pairing.first, pairing.second), strict=True):
        _draw(picture, (line - (low + high) / 2) * zoom + np.divide(size_of(picture), 2), outline)
    return picture


def pair_picture(first: Rgb, second: Rgb, pairing: Pairing, side: int = 420) -> Rgb:
    """Two fins, with their outlines between them."""
    left, right = (_squared(each, side) for each in (first, second))
    return np.hstack([left, outlines_picture(pairing, side), right])


def _draw(picture: Rgb, points: np.ndarray, outline: Outline) -> None:
    verdicts, start = np.where(outline.compared, outline.agrees, 2), 0
    for verdict, run in groupby(verdicts.tolist()):
        end = start + len(list(run))
        draw_line(picture, points[start : end + 1], (DIFFERS, AGREES, NOT_COMPARED)[verdict], 2 if verdict else 3)
        start = end


def _squared(rgb: Rgb, side: int) -> Rgb:
    small = resize(rgb, scaled(size_of(rgb), side / max(size_of(rgb))))
    spare = side - np.array(small.shape[:2])
    return np.pad(small, [*zip(spare // 2, spare - spare // 2, strict=True), (0, 0)], constant_values=255)
