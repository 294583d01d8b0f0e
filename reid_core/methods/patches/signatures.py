"""A sieve for animals past those held in memory: a third of their patches, at 64 bits each, picks which to read."""

from collections.abc import Sequence

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.methods.patches import index
from reid_core.methods.patches.descriptors import Samples
from reid_core.methods.patches.topology import FULL_DEPTH, support

PROBES = 2


def signatures(vectors: np.ndarray, words: Floats) -> NDArray[np.uint64]:
    """On which side of its word each value lies. `words` has one row for each vector."""
    beside = vectors - words * np.einsum("ij,ij->i", vectors, words)[:, None]
    return np.packbits(beside > 0, axis=1).view(np.uint64)[:, 0]


def sieve(
    segments: Sequence[index.Segment],
    poses: Sequence[tuple[Samples, Floats]],
    words: Floats,
    allowed: NDArray[np.bool_],
    count: int,
) -> list[int]:
    """The most promising rows. Each query patch votes for its nearest in each segment; the topology check follows."""
    vectors, posed = np.concatenate([each for _, each in poses]), np.concatenate([each.posed for each, _ in poses])
    pose = np.repeat(np.arange(len(poses)), [len(each) for _, each in poses])
    inner = np.minimum(np.concatenate([each.depths for each, _ in poses]) / FULL_DEPTH, 1)
    probed = index.nearest_words(vectors, words, PROBES).ravel()
    order = probed.argsort(kind="stable")
    askers, asked = order // PROBES, probed[order]
    queries = signatures(vectors[askers], words[asked])
    nearest = np.full((len(segments), len(vectors)), 64 << 32, np.int64)  # the distance, above the patch's number
    for segment, found in zip(segments, nearest, strict=True):
        _scan(
            queries,
            askers,
            asked,
            np.searchsorted(segment.words, np.arange(len(words) + 1, dtype=np.int16)),
            segment.codes,
            found,
        )
    distances, scores = nearest >> 32, np.zeros(len(allowed))
    usual = np.median(distances, axis=0) + 1
    for segment, found, distance in zip(segments, nearest & 0xFFFFFFFF, distances, strict=True):
        patches = np.flatnonzero((distance < usual) & (distance < 64))
        groups = segment.rows[found[patches]].astype(np.int64) * len(poses) + pose[patches]
        patches, groups = patches[order := groups.argsort()], groups[order]
        starts = np.flatnonzero(np.diff(groups, prepend=-1, append=-1))
        weights = ((usual - distance) * inner)[patches].astype(np.float32)
        credit = support(posed[patches], segment.points[found[patches]].astype(np.float32), weights, starts)
        np.add.at(scores, groups // len(poses), credit + 1e-3 * weights)
    rows = np.flatnonzero(scores * allowed)
    return list(map(int, rows[(-scores[rows]).argsort()[:count]]))


@intrinsic
def _bits_set(_: object, value: object) -> object:
    return numba.uint64(numba.uint64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@numba.njit(cache=True, nogil=True)
def _scan(
    queries: np.ndarray,
    askers: np.ndarray,
    words: np.ndarray,
    starts: np.ndarray,
    held: np.ndarray,
    nearest: np.ndarray,
) -> None:
    for visit in range(len(queries)):
        query, best = queries[visit], np.uint64(nearest[askers[visit]])
        for patch in range(np.uint64(starts[words[visit]]), np.uint64(starts[words[visit] + 1])):
            best = min(best, _bits_set(query ^ held[patch]) << np.uint64(32) | patch)
        nearest[askers[visit]] = best
