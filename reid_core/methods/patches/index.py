"""An inverted file of patch codes: each is filed under its nearest word, and a search opens a few words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numba
import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.methods.base import unit

CODE_LENGTH = 200  # of a unit vector as bytes
PROBES = 3
NEIGHBOURS = 6  # photos kept for each patch
LARGEST_SEGMENT = 1000  # animals sorted at once, which bounds the memory that it takes
LONGEST_TAIL = 60_000  # patches


def to_codes(vectors: Floats) -> NDArray[np.int8]:
    return np.clip(np.rint(vectors * CODE_LENGTH), -127, 127).astype(np.int8)


def learn_words(vectors: Floats, count: int, random: np.random.Generator) -> Floats:
    """Spherical k-means."""
    vectors = vectors[random.integers(len(vectors), size=30 * count)]
    words = vectors[:count]
    for _ in range(5):
        sums = words * 1e-3
        np.add.at(sums, nearest_words(vectors, words, 1)[:, 0], vectors)
        words = unit(sums)
    return words


def nearest_words(vectors: Floats, words: Floats, count: int) -> NDArray[np.int32]:
    nearest = np.empty((len(vectors), count), np.int32)
    for start in range(0, len(vectors), 512):  # blocks that stay in the processor's cache
        likeness = vectors[start : start + 512] @ words.T
        for rank in range(count):
            nearest[start : start + 512, rank] = best = likeness.argmax(1)
            likeness[np.arange(len(best)), best] = -2
    return nearest


@dataclass(frozen=True, eq=False)
class Segment:
    """Some animals' patches, sorted by word."""

    codes: np.ndarray
    points: NDArray[np.int16]
    rows: NDArray[np.int32]  # in the gallery
    words: NDArray[np.int16]

    @classmethod
    def joining(cls, parts: Sequence["Segment"]) -> "Segment":
        words = np.concatenate([part.words for part in parts])
        order = words.argsort(kind="stable")
        return cls(
            np.concatenate([part.codes for part in parts])[order],
            np.concatenate([part.points for part in parts])[order],
            np.concatenate([part.rows for part in parts])[order],
            words[order],
        )


@dataclass(frozen=True, eq=False)
class Neighbours:
    """For each query patch, its nearest patch in each of the nearest photos; the nearest first."""

    distances: Floats
    rows: NDArray[np.int32]  # -1 where there are too few photos
    points: NDArray[np.int16]


def with_parts(segments: tuple[Segment, ...], parts: Sequence[Segment]) -> tuple[Segment, ...]:
    """New animals join a short last segment, so that adding one never sorts the whole gallery."""
    if segments and len(segments[-1].rows) < LONGEST_TAIL:
        return (*segments[:-1], Segment.joining([segments[-1], *parts]))
    return (*segments, Segment.joining(parts))


def search(segments: Sequence[Segment], vectors: Floats, words: Floats, allowed: NDArray[np.bool_]) -> Neighbours:
    probed = nearest_words(vectors, words, PROBES).ravel().astype(np.int16)
    order = probed.argsort(kind="stable")  # each word's patches are then read from memory once
    shape = len(vectors), NEIGHBOURS
    likeness, rows, points = np.zeros(shape, np.int32), np.full(shape, -1, np.int32), np.zeros((*shape, 2), np.int16)
    codes, asked = to_codes(vectors), probed[order]
    for segment in segments:
        spans = np.c_[np.searchsorted(segment.words, asked), np.searchsorted(segment.words, asked, "right")]
        _scan(
            codes, order // PROBES, spans, segment.codes, segment.rows, segment.points, allowed, likeness, rows, points
        )
    return Neighbours(np.sqrt(np.maximum(2 - 2 * likeness / CODE_LENGTH**2, 0)).astype(np.float32), rows, points)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _scan(
    queries: np.ndarray,
    askers: np.ndarray,
    spans: np.ndarray,
    codes: np.ndarray,
    code_rows: np.ndarray,
    code_points: np.ndarray,
    allowed: np.ndarray,
    likeness: np.ndarray,
    rows: np.ndarray,
    points: np.ndarray,
) -> None:
    last = NEIGHBOURS - 1
    for visit in range(len(askers)):
        asker = askers[visit]
        query, best, best_rows, best_points = queries[asker], likeness[asker], rows[asker], points[asker]
        for patch in range(spans[visit, 0], spans[visit, 1]):
            code, dot = codes[patch], np.int32(0)
            for channel in range(len(query)):
                dot = np.int32(dot + np.int32(query[channel]) * np.int32(code[channel]))
            if dot <= best[last] or not allowed[code_rows[patch]]:
                continue
            place = 0  # it takes the place of its own photo's earlier find, or else of the worst
            while place < last and best_rows[place] != code_rows[patch]:
                place += 1
            if dot <= best[place]:
                continue
            while place > 0 and best[place - 1] < dot:
                best[place], best_rows[place] = best[place - 1], best_rows[place - 1]
                best_points[place, 0], best_points[place, 1] = best_points[place - 1, 0], best_points[place - 1, 1]
                place -= 1
            best[place], best_rows[place] = dot, code_rows[patch]
            best_points[place, 0], best_points[place, 1] = code_points[patch, 0], code_points[patch, 1]
