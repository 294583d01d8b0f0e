"""Bends a candidate's pattern onto the query's, starting from their matches, and correlates the two."""

from dataclasses import dataclass

import cv2
import numba
import numpy as np

from reid_core.arrays import Floats
from reid_core.geometry import resize, scaled, size_of
from reid_core.methods.patches.descriptors import Coat

ZOOM = 0.5  # of the coat; everything here is in these smaller pixels
BLOCK = 4
PASSES = ((4, 3.0), (2, 1.6))  # search radius in pixels, and stiffness in blocks
WINDOW = 2.5  # blocks over which the patterns are correlated


@dataclass(frozen=True, eq=False)
class Alignment:
    """Both maps have one value for each block of the query."""

    correlation: Floats
    targets: Floats  # x, y on the candidate, as fractions


def texture(coat: Coat) -> np.ndarray:
    """The pattern's fine detail at even contrast, as bytes."""
    pattern = resize(np.sqrt(coat.pattern.astype(np.float32)), size := scaled(size_of(coat.pattern), ZOOM))
    body = resize(coat.depth, size) > 3
    detail = (cv2.GaussianBlur(pattern, (0, 0), 0.5) - cv2.GaussianBlur(pattern, (0, 0), 3)) * body
    energy = cv2.GaussianBlur(detail * detail, (0, 0), 6)
    detail /= np.sqrt(energy + 0.1 * energy.sum() / max(1, body.sum()) + 1e-3)
    return np.clip(np.rint(detail * 24), -127, 127).astype(np.int8)


def align(query: np.ndarray, candidate: np.ndarray, points: Floats, found: Floats, credit: Floats) -> Alignment:
    rows, columns = query.shape[0] // BLOCK, query.shape[1] // BLOCK
    own, other = query[: rows * BLOCK, : columns * BLOCK] / np.float32(24), candidate / np.float32(24)
    pixels = np.dstack(np.meshgrid(np.arange(columns * BLOCK), np.arange(rows * BLOCK))).astype(np.float32)
    centres = pixels[::BLOCK, ::BLOCK] + np.float32((BLOCK - 1) / 2)

    def bent(moves: Floats) -> Floats:
        return cv2.remap(other, cv2.resize(moves, size_of(own)) + pixels, None, cv2.INTER_LINEAR)

    moves = _first_moves(centres, points * ZOOM, found * ZOOM, credit / credit.max())
    for radius, stiffness in PASSES:
        products = cv2.GaussianBlur(_shifted_products(own, np.pad(bent(moves), radius), radius), (0, 0), stiffness)
        pulls = cv2.GaussianBlur(_best_shifts(products, radius), (0, 0), stiffness)
        moves = moves + pulls[..., :2] / (pulls[..., 2:] + 1e-3)
    laid = bent(moves)
    both, first, second = (
        cv2.GaussianBlur(resize(product, (columns, rows)), (0, 0), WINDOW) for product in (own * laid, own**2, laid**2)
    )
    correlation = np.maximum(both / np.sqrt((first + 0.1) * (second + 0.1)), 0)
    return Alignment(correlation, ((centres + moves) / size_of(other)).astype(np.float32))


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
def _shifted_products(own: Floats, padded: Floats, radius: int) -> Floats:
    """For each block and each shift, the mean product of the two patterns."""
    height, width = own.shape
    span = 2 * radius + 1
    products = np.zeros((height // BLOCK, width // BLOCK, span * span), np.float32)
    sums = np.zeros(width, np.float32)
    for row in range(height // BLOCK):
        for shift in range(span * span):
            sums[:] = 0
            for y in range(row * BLOCK, (row + 1) * BLOCK):
                line, shifted = own[y], padded[y + shift // span, shift % span :]
                for x in range(width):
                    sums[x] += line[x] * shifted[x]
            for column in range(width // BLOCK):
                total = np.float32(0)
                for x in range(BLOCK):
                    total += sums[column * BLOCK + x]
                products[row, column, shift] = total / BLOCK**2
    return products


@numba.njit(cache=True, nogil=True, fastmath=True)
def _best_shifts(products: Floats, radius: int) -> Floats:
    """For each block, its best shift (a soft maximum) times its confidence, then the confidence."""
    span = 2 * radius + 1
    pulls = np.zeros((products.shape[0], products.shape[1], 3), np.float32)
    for row in range(products.shape[0]):
        for column in range(products.shape[1]):
            options = products[row, column]
            best = options.max()
            if best < 0.02:
                continue
            x = y = total = 0.0
            for shift in range(span * span):
                if options[shift] > best - 0.15:
                    weight = np.exp(30 * (options[shift] - best))
                    x += weight * (shift % span - radius)
                    y += weight * (shift // span - radius)
                    total += weight
            pulls[row, column, 0], pulls[row, column, 1] = best**2 * x / total, best**2 * y / total
            pulls[row, column, 2] = best**2
    return pulls
