"""Bends a candidate's pattern onto the query's, starting from their matches, and correlates the two."""

from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numba
import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats, Mask
from reid_core.geometry import resize, scaled, size_of
from reid_core.methods.patches.descriptors import Coat

ZOOM = 0.5  # of the coat; everything here is in these smaller pixels
BLOCK = 4
PASSES = ((5, 3.0), (3, 1.6), (2, 1.0))  # search radius in pixels, and stiffness in blocks
WINDOW = 1.5  # blocks over which the patterns are correlated
UNIT = 20  # of a texture's bytes

Texture: TypeAlias = NDArray[np.int8]  # two layers, lines and dots


@dataclass(frozen=True, eq=False)
class Alignment:
    """Both maps have one value for each block of the query."""

    correlation: Floats
    targets: Floats  # x, y on the candidate, as fractions


def texture(coat: Coat, dots: Floats) -> Texture:
    size = scaled(size_of(coat.pattern), ZOOM)
    body = resize(coat.depth, size) > 3

    def evened(values: Floats, floor: float) -> Floats:
        """Fine detail at even contrast. `floor` keeps plain fur from being raised to look like markings."""
        small = resize(values, size)
        detail = (cv2.GaussianBlur(small, (0, 0), 0.5) - cv2.GaussianBlur(small, (0, 0), 3)) * body
        energy = cv2.GaussianBlur(detail * detail, (0, 0), 6)
        return detail / np.sqrt(energy + floor * energy.sum() / max(1, body.sum()) + 1e-9)

    layers = np.stack([evened(np.sqrt(coat.pattern.astype(np.float32)), 0.1), evened(dots, 1.0)])
    return np.clip(np.rint(layers * UNIT), -127, 127).astype(np.int8)


class Aligner:
    """Aligns many candidates to one query."""

    def __init__(self, query: Texture) -> None:
        rows, columns = query.shape[1] // BLOCK, query.shape[2] // BLOCK
        self.blocks = columns, rows
        self._own = query[:, : rows * BLOCK, : columns * BLOCK] / np.float32(UNIT)
        self._body = resize(np.abs(self._own[0]), self.blocks) > 0
        self._energies = [self._windowed(layer * layer) + 0.1 for layer in self._own]
        self._pixels = np.dstack(np.meshgrid(np.arange(columns * BLOCK), np.arange(rows * BLOCK))).astype(np.float32)
        self._centres = self._pixels[::BLOCK, ::BLOCK] + np.float32((BLOCK - 1) / 2)

    def align(self, candidate: Texture, points: Floats, found: Floats, credit: Floats) -> Alignment:
        """The lines lead the bending. The dots had no say in it, which makes their agreement strong evidence."""
        other = np.divide(candidate, UNIT, dtype=np.float32)
        moves = _first_moves(self._centres, points * ZOOM, found * ZOOM, credit / credit.max())
        for radius, stiffness in PASSES:
            laid = cv2.copyMakeBorder(self._bent(other[:1], moves)[0], *[radius] * 4, cv2.BORDER_CONSTANT)
            products = _smoothed(_shifted_products(self._own[0], laid, radius, self._body), stiffness)
            pulls = cv2.GaussianBlur(_best_shifts(products, radius, self._body), (0, 0), stiffness)
            moves = moves + pulls[..., :2] / (pulls[..., 2:] + 1e-3)
        correlations = [
            self._windowed(own * laid) / np.sqrt(energy * (self._windowed(laid * laid) + 0.1))
            for own, energy, laid in zip(self._own, self._energies, self._bent(other, moves), strict=True)
        ]
        targets = ((self._centres + moves) / size_of(other[0])).astype(np.float32)
        return Alignment(np.maximum(np.mean(correlations, axis=0), 0), targets)

    def _bent(self, layers: Floats, moves: Floats) -> list[Floats]:
        sources = cv2.resize(moves, size_of(self._pixels)) + self._pixels
        return [cv2.remap(layer, sources, None, cv2.INTER_LINEAR) for layer in layers]

    def _windowed(self, values: Floats) -> Floats:
        return cv2.GaussianBlur(resize(values, self.blocks), (0, 0), WINDOW)


def _smoothed(values: Floats, sigma: float) -> Floats:
    return cv2.GaussianBlur(values, (2 * round(2 * sigma) + 1,) * 2, sigma)


def _first_moves(centres: Floats, points: Floats, found: Floats, credit: Floats) -> Floats:
    """A robust affine map through the matches, plus their smoothed misses."""
    weights = credit
    for tolerance in (30, 15, 10):
        start, end = weights @ points / weights.sum(), weights @ found / weights.sum()
        weighted, stiff = (points - start).T * weights, weights.sum() * 56 * np.eye(2)
        linear = np.linalg.solve(weighted @ (points - start) + stiff, weighted @ (found - end) + stiff)
        misses = found - end - (points - start) @ linear
        weights = credit / (1 + (misses**2).sum(1) / tolerance**2) ** 2
    pulls = np.zeros((*centres.shape[:2], 3), np.float32)
    columns, rows = np.clip(points // BLOCK, 0, np.array(size_of(centres)) - 1).astype(int).T
    np.add.at(pulls, (rows, columns), np.c_[misses * weights[:, None], weights])
    pulls = cv2.GaussianBlur(pulls, (0, 0), 3.75)
    bend = pulls[..., :2] / (pulls[..., 2:] + 0.01 * pulls[..., 2].max() + 1e-20)
    return ((centres - start) @ linear + end - centres + bend).astype(np.float32)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _shifted_products(own: Floats, padded: Floats, radius: int, body: Mask) -> Floats:
    """For each block of the body and each shift, the mean product of the two patterns."""
    span, stride = 2 * radius + 1, padded.shape[1]
    products = np.zeros((body.shape[0], body.shape[1], span * span), np.float32)
    flat = padded.ravel()
    for row in range(body.shape[0]):
        for column in range(body.shape[1]):
            if not body[row, column]:
                continue
            top, left = row * BLOCK, column * BLOCK
            block = own[top : top + BLOCK, left : left + BLOCK]
            for down in range(span):
                for across in range(span):
                    total, corner = np.float32(0), (top + down) * stride + left + across
                    for y in range(BLOCK):
                        for x in range(BLOCK):
                            total += block[y, x] * flat[np.uint64(corner + y * stride + x)]
                    products[row, column, down * span + across] = total / np.float32(BLOCK**2)
    return products


@numba.njit(cache=True, nogil=True, fastmath=True)
def _best_shifts(products: Floats, radius: int, body: Mask) -> Floats:
    """For each block of the body, its best shift (a soft maximum) times its confidence, then the confidence."""
    span = 2 * radius + 1
    pulls = np.zeros((body.shape[0], body.shape[1], 3), np.float32)
    for row in range(body.shape[0]):
        for column in range(body.shape[1]):
            if not body[row, column]:
                continue
            options, best = products[row, column], np.float32(0.01)
            for option in options:
                best = max(best, option)
            x = y = total = np.float32(1e-9)
            for down in range(span):
                for across in range(span):
                    # The fourth power of this ramp is close to exp(30 * gap), and far quicker.
                    weight = (
                        max(np.float32(0), np.float32(1) + np.float32(6) * (options[down * span + across] - best)) ** 4
                    )
                    x += weight * np.float32(across - radius)
                    y += weight * np.float32(down - radius)
                    total += weight
            pulls[row, column, 0], pulls[row, column, 1] = best**2 * x / total, best**2 * y / total
            pulls[row, column, 2] = best**2
    return pulls
