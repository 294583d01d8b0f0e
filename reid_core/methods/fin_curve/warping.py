"""Dynamic time warping with free ends: the best run of like bends, wherever it starts and stops on either edge."""

import numba
import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats

LANES = 32  # edges aligned at once, which the processor does in step
BAND = 0.14, 0.32  # how far two matched points may lie apart: at the tip, and how much more at the base
WARP_COST = np.float32(0.3)
WORST, BEST = np.float32(-1), np.float32(3)  # of one step, so that a new notch costs little and no notch decides alone


def likenesses(query: Floats, edges: Floats, stride: int = 1) -> Floats:
    """For each of `edges` (edges x steps x 4 scales). A stride of 2 is four times as fast, but rougher."""
    query = query.reshape(-1, stride, query.shape[1]).mean(1)
    totals, steps = np.zeros((2, 3, len(query) + 2, LANES), np.float32)
    found = [np.zeros(0, np.float32)]
    for start in range(0, len(edges), LANES):
        part = edges[start : start + LANES]
        found.append(_fill(query, _in_lanes(part, stride, LANES), totals, steps)[: len(part)])
    return np.concatenate(found) / np.float32(len(query))


def alignment(query: Floats, other: Floats) -> tuple[NDArray[np.int64], Floats]:
    """The matched steps of the two, from tip to base, and how alike each pair is."""
    totals, steps = np.zeros((2, len(query) + 2, len(query) + 2, 1), np.float32)
    _fill(query, _in_lanes(other[None], 1, 1), totals, steps)
    totals, steps = totals[..., 0], steps[..., 0]
    i, j = map(int, np.unravel_index(totals.argmax(), totals.shape))
    path = []
    while totals[i, j] > 0:
        path.append((i, j))
        moves = {
            (i - 1, j - 1): steps[i, j],
            (i - 2, j - 1): 0.75 * (steps[i, j] + steps[i - 1, j]) - WARP_COST,
            (i - 1, j - 2): 0.75 * (steps[i, j] + steps[i, j - 1]) - WARP_COST,
        }
        i, j = max((totals[before] + gain, before) for before, gain in moves.items())[1]
    cells = np.array(path[::-1], np.int64).reshape(-1, 2)
    return cells - 2, steps[cells[:, 0], cells[:, 1]]


@numba.njit(cache=True, nogil=True, fastmath=True)
def _in_lanes(edges: Floats, stride: int, width: int) -> Floats:
    lanes = np.zeros((edges.shape[1] // stride, edges.shape[2], width), np.float32)
    for lane in range(len(edges)):
        for step in range(edges.shape[1]):
            row = lanes[step // stride]
            for scale in range(edges.shape[2]):
                row[scale, lane] += edges[lane, step, scale]
    lanes /= np.float32(stride)
    return lanes


@numba.njit(cache=True, nogil=True, fastmath=True)
def _fill(query: Floats, lanes: Floats, totals: Floats, steps: Floats) -> Floats:
    """Each lane's best total. The tables are padded by two cells, and their rows are reused if they have few."""
    count, rows, width = len(query), len(totals), lanes.shape[2]
    best, alike = np.zeros(width, np.float32), np.zeros(width, np.float32)
    totals[:], steps[:] = 0, 0
    for i in range(count):
        reach = int(BAND[0] * count + BAND[1] * i)
        first, now, last, before = max(0, i - reach), (i + 2) % rows, (i + 1) % rows, i % rows
        totals[now, first : first + 2], steps[now, first : first + 2] = 0, 0
        a, b, c, d = query[i]
        own = (a * a + b * b + c * c + d * d) / np.float32(8)
        for j in range(first, min(count, i + reach + 1)):
            for k in range(width):  # the mean over the scales of xy - (x - y)² / 2
                e, f, g, h = lanes[j, 0, k], lanes[j, 1, k], lanes[j, 2, k], lanes[j, 3, k]
                both, other = a * e + b * f + c * g + d * h, e * e + f * f + g * g + h * h
                alike[k] = min(max(both * np.float32(0.5) - other * np.float32(0.125) - own, WORST), BEST)
            for k in range(width):
                steps[now, j + 2, k] = alike[k]
            for k in range(width):
                longer = totals[before, j + 1, k] + np.float32(0.75) * (alike[k] + steps[last, j + 2, k])
                shorter = totals[last, j, k] + np.float32(0.75) * (alike[k] + steps[now, j + 1, k])
                alike[k] = max(totals[last, j + 1, k] + alike[k], max(longer, shorter) - WARP_COST, np.float32(0))
            for k in range(width):
                totals[now, j + 2, k] = alike[k]
                best[k] = max(best[k], alike[k])
    return best
