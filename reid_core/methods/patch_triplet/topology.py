"""The second ranking: a patch's match must lie at the same angles to its neighbours' matches as it does to them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats

CANDIDATES = 3  # for each patch
WORST = 90.0  # degrees; what chance gives, and the most that one neighbour counts
AROUND = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y])


@dataclass(frozen=True, eq=False)
class Filtered:
    """For each patch of the query."""

    matches: NDArray[np.int64]  # the other animal's patch
    distances: Floats
    variations: Floats  # degrees


def neighbours_of(cells: np.ndarray, reach: int) -> NDArray[np.int64]:
    """For each patch, the eight that are `reach` cells away; -1 where there is none."""
    grid = np.full(cells.max(0) + 2 * reach + 1, -1)
    grid[tuple((cells + reach).T)] = np.arange(len(cells))
    return grid[tuple((cells[:, None] + reach * (AROUND + 1)).transpose(2, 0, 1))]


def local_minima(heatmaps: Floats, cells: np.ndarray) -> NDArray[np.int64]:
    """The deepest of each heatmap, which is a column with a distance for each cell. If too few, the best repeats."""
    padded = np.vstack([heatmaps, np.full_like(heatmaps[:1], np.inf)])
    depths = np.where(heatmaps <= padded[neighbours_of(cells, 1)].min(1), heatmaps, np.inf).T
    order = depths.argsort(1)[:, :CANDIDATES]
    return np.where(np.isfinite(np.take_along_axis(depths, order, 1)), order, order[:, :1])


def angle_variations(points: np.ndarray, neighbours: NDArray[np.int64], candidates: np.ndarray) -> Floats:
    """Patches x candidates: by how many degrees the directions to a patch's neighbours change, on average.

    `candidates` is patches x candidates x (x, y), best first. Each neighbour answers with its candidate that fits
    best. The turn that the best candidates share is not counted, as the whole animal may be turned.
    """
    own, found, exists = points @ np.array([1, 1j]), candidates @ np.array([1, 1j]), neighbours >= 0
    before = own[neighbours] - own[:, None]
    after = found[neighbours][:, :, None, :] - found[:, None, :, None]  # patch, neighbour, candidate, its candidate
    changes = after * before.conj()[..., None, None]
    shared = np.sign(changes[..., 0, 0][exists]).sum()
    degrees = np.abs(np.angle(changes * np.exp(-1j * np.angle(shared)), deg=True))
    least = np.where(after == 0, WORST, np.minimum(degrees, WORST)).min(3)
    count = exists.sum(1, keepdims=True)
    return np.where(count > 0, (least * exists[..., None]).sum(1) / np.maximum(count, 1), WORST).astype(np.float32)


def filter_by_angles(heatmaps: Floats, own_cells: np.ndarray, other_cells: np.ndarray, reach: int) -> Filtered:
    """Of each patch's candidates, the one whose angles vary least. `heatmaps` is other patches x own patches."""
    candidates, patches = local_minima(heatmaps, other_cells), np.arange(len(own_cells))
    variations = angle_variations(own_cells, neighbours_of(own_cells, reach), other_cells[candidates])
    matches = candidates[patches, variations.argmin(1)]
    return Filtered(matches, heatmaps[matches, patches], variations.min(1))
