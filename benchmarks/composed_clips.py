"""Clips composed from photos of faces, as no video with known individuals is at hand.

Each encounter's faces dissolve into one another, half a second apart, in a box that drifts over a drawn savanna. Two
encounters share a clip. Every frame that is looked at is thus another photo, which flatters voting: a real track's
frames are much more alike, and so are their mistakes. The pasted rectangles flatter finding and linking.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from sets import PHOTOS

from reid_core.arrays import Rgb
from reid_core.geometry import Box, resize, scaled, size_of
from reid_core.media.photo import read_photo
from reid_core.media.video_writing import write_clip
from reid_core.practice.herd import FRAME_SIZE, draw_frame

FACES = PHOTOS / "chimp-faces"
FRAME = Box(0, 0, *FRAME_SIZE)
RATE, FRAMES_A_FACE, FACE_SIDE = 16, 8, 220
Row = dict[str, str]


@dataclass(frozen=True)
class Composition:
    lanes: Sequence[Sequence[Row]]  # one or two encounters
    seed: int

    @property
    def frames(self) -> int:
        return FRAMES_A_FACE * (max(map(len, self.lanes)) - 1) + 1

    def truth(self, frame: int) -> list[tuple[Box, Row]]:
        """Of a frame in which no face is dissolving."""
        at = frame // FRAMES_A_FACE
        return [(self._box(n, lane[at], frame), lane[at]) for n, lane in enumerate(self.lanes) if at < len(lane)]

    def picture(self, frame: int) -> Rgb:
        at, share = frame // FRAMES_A_FACE, frame % FRAMES_A_FACE / FRAMES_A_FACE
        return np.rint((1 - share) * self._pasted(at, frame) + share * self._pasted(at + 1, frame)).astype(np.uint8)

    def write(self, path: Path) -> Path:
        with path.open("wb") as file:
            write_clip(file, ((frame / RATE, self.picture(frame)) for frame in range(self.frames)))
        return path

    def _pasted(self, at: int, frame: int) -> np.ndarray:
        picture = _ground(self.seed % 4).astype(np.float32)
        for number, lane in enumerate(self.lanes):
            if at < len(lane):
                picture[self._box(number, lane[at], frame).slices] = _face(lane[at]["file"])
        return picture

    def _box(self, lane: int, row: Row, frame: int) -> Box:
        turn = self.seed + 2 * lane + 0.8 * frame / RATE
        width, height = size_of(_face(row["file"]))
        x, y = 330 + 620 * lane + 130 * math.cos(turn), 360 + 160 * math.sin(turn)
        return Box(round(x - width / 2), round(y - height / 2), width, height)


def compositions(queries: Sequence[Row]) -> list[Composition]:
    encounters: dict[str, list[Row]] = {}
    for row in queries:
        encounters.setdefault(row["encounter"], []).append(row)
    lanes = sorted(encounters.values(), key=len, reverse=True)
    return [Composition(lanes[at : at + 2], at // 2) for at in range(0, len(lanes), 2)]


@cache
def _face(file: str) -> Rgb:
    rgb = read_photo(FACES / file).pixels()
    return resize(rgb, scaled(size_of(rgb), FACE_SIDE / math.sqrt(math.prod(size_of(rgb)))))


@cache
def _ground(shot: int) -> Rgb:
    return draw_frame([], shot)[0]
