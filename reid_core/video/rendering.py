"""Copies of a clip: one with names drawn on it, and a small one for the browser."""

import io
import math
from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

import cv2

from reid_core.arrays import Rgb
from reid_core.geometry import Box, size_of
from reid_core.media.video import Clip, Reading
from reid_core.media.video_writing import for_browsers, write_clip
from reid_core.progress import Progress
from reid_core.video.following import in_later_beat
from reid_core.video.lettering import label_picture
from reid_core.video.trails import Trail

COLOURS = ((255, 214, 10), (86, 200, 245), (255, 140, 90), (120, 225, 140), (235, 150, 235), (225, 225, 225))
ANNOTATED_SIDE, LEAST_SIDE = 1920, 640  # a smaller clip is enlarged, so that its names can be read
PREVIEW_SIDE, PREVIEW_RATE = 720, 30
PREVIEW_BITS_A_SECOND, PREVIEW_BYTES = 1_000_000, 50_000_000


class Caption(NamedTuple):
    number: int  # of the track
    name: str
    trail: Trail

    @property
    def colour(self) -> tuple[int, int, int]:
        return COLOURS[(self.number - 1) % len(COLOURS)]

    @property
    def text(self) -> str:
        return f"{self.number} · {self.name}"


def write_annotated(file: IO[bytes], clip: Clip, captions: Sequence[Caption], progress: Progress) -> None:
    """An MP4 made from pixels alone, so that it carries no GPS."""
    pictures = _pictures(clip, ANNOTATED_SIDE, None, "Drawing the names, in seconds", progress)
    write_clip(file, ((time, _annotated(rgb, clip.box, time, captions)) for time, rgb in pictures))


def preview(clip: Clip, seconds: float, progress: Progress) -> bytes:
    """A WebM. A long clip is compressed harder, as the whole copy is held in memory."""
    file, bits = io.BytesIO(), min(PREVIEW_BITS_A_SECOND, round(8 * PREVIEW_BYTES / seconds))
    pictures = _pictures(clip, PREVIEW_SIDE, PREVIEW_RATE, "Preparing the player, in seconds", progress)
    write_clip(file, pictures, for_browsers(bits))
    return file.getvalue()


def _pictures(clip: Clip, side: int, rate: int | None, stage: str, progress: Progress) -> Iterator[tuple[float, Rgb]]:
    shown = None
    for moment in Reading(clip):
        if shown is None or rate is None or in_later_beat(moment.time, shown, rate):
            progress(stage, int(moment.time), max(math.ceil(clip.seconds), int(moment.time) + 1))
            yield (shown := moment.time), moment.rgb(side)


def _annotated(rgb: Rgb, frame: Box, time: float, captions: Sequence[Caption]) -> Rgb:
    if (zoom := LEAST_SIDE // max(size_of(rgb))) > 1:
        rgb = cv2.resize(rgb, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    picture, height = Box(0, 0, *size_of(rgb)), max(16, max(size_of(rgb)) // 42)
    shown = [(each, box.seen_in(frame, picture.size)) for each in captions if (box := each.trail.box_at(time))]
    for each, box in shown:
        cv2.rectangle(rgb, box, each.colour, max(2, height // 10))
    for each, box in shown:
        label = label_picture(each.text, height, each.colour)
        place = Box(max(0, min(box.x, picture.width - label.shape[1])), max(0, box.y - height), *size_of(label))
        place &= picture
        rgb[place.slices] = label[: place.height, : place.width]
    return rgb
