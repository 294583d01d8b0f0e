"""The gallery's patches: the first animals' in full, and of the rest only enough to tell which are worth reading."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from reid_core.arrays import Floats
from reid_core.methods.base import View
from reid_core.methods.patches import index
from reid_core.methods.patches.codebook import GALLERY_STEP
from reid_core.methods.patches.descriptors import Samples
from reid_core.methods.patches.packing import Bytes, Codes, unpack_codes
from reid_core.methods.patches.signatures import sieve, signatures
from reid_core.methods.patches.topology import Matches, verify

IN_MEMORY = 1500  # animals
READ_PER_SEARCH = 128


@dataclass(frozen=True, eq=False)
class Holdings:
    words: Floats
    rows: int = 0
    full: tuple[index.Segment, ...] = ()
    thinned: tuple[index.Segment, ...] = ()  # with signatures for codes
    textures: Mapping[int, Bytes] = field(default_factory=dict)  # by row

    def plus(self, entries: Sequence[Codes]) -> "Holdings":
        rows = list(enumerate(entries, self.rows))
        room = max(0, IN_MEMORY - self.rows)
        thinned = _joined(self.thinned, rows[room:], self._thinned)
        return replace(self._with_full(rows[:room]), rows=self.rows + len(rows), thinned=thinned)

    def search(
        self, poses: Sequence[tuple[Samples, Floats]], view: View, method: str
    ) -> tuple[list[Matches], Mapping[int, Bytes]]:
        """The matches in each pose, and the textures of the rows that they can be in."""
        held = self
        if self.thinned:
            read = view.stored(method, sieve(self.thinned, poses, self.words, view.allowed, READ_PER_SEARCH))
            held = self._with_full(list(read.items()))
        found = [index.search(held.full, vectors, self.words, view.allowed) for _, vectors in poses]
        return [
            verify(samples, each, view.individuals) for (samples, _), each in zip(poses, found, strict=True)
        ], held.textures

    def _with_full(self, rows: Sequence[tuple[int, Codes]]) -> "Holdings":
        textures = {**self.textures, **{row: entry.texture for row, entry in rows}}
        return replace(self, full=_joined(self.full, rows, _segment), textures=textures)

    def _thinned(self, row: int, entry: Codes) -> index.Segment:
        kept = (entry.cells[:, 0] % 3 + entry.cells[:, 1] % 3) % 3 == 0
        part = _segment(row, Codes(entry.codes[kept], entry.cells[kept], entry.words[kept], entry.texture))
        return replace(part, codes=signatures(part.codes.astype(np.float32), self.words[part.words]))


def _segment(row: int, entry: Codes) -> index.Segment:
    rows = np.full(len(entry.words), row, np.int32)
    return index.Segment(unpack_codes(entry.codes), entry.cells * np.int16(GALLERY_STEP), rows, entry.words)


def _joined(
    segments: tuple[index.Segment, ...], rows: Sequence[tuple[int, Codes]], part: Callable[[int, Codes], index.Segment]
) -> tuple[index.Segment, ...]:
    for start in range(0, len(rows), index.LARGEST_SEGMENT):
        segments = index.with_parts(segments, [part(*each) for each in rows[start : start + index.LARGEST_SEGMENT]])
    return segments
