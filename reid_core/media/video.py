"""A clip: what its header says, and its upright frames one at a time."""

import hashlib
import io
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from reid_core.arrays import Grey, Rgb
from reid_core.errors import BadFile
from reid_core.geometry import Box, Size, fitted
from reid_core.media.files import open_file
from reid_core.media.photo import MIN_SIDE
from reid_core.media.video_formats import CLIP_FORMAT_NAMES, HEAD_BYTES, demuxer_for, promised_bytes
from reid_core.spool import Spool

MOST_HOURS = 4
MOST_PIXELS = 36_000_000  # of a frame; 8K fits
USUAL_RATE = 25  # frames a second, where a clip does not say
_TOO_LONG = f"the clip is longer than the limit of {MOST_HOURS} hours; cut it into parts"
_TOO_LARGE = f"its frames are larger than the limit of {MOST_PIXELS // 10**6} megapixels; save a smaller copy"
_UNREADABLE = "no frame of it can be read: it is damaged, or was cut off before its index was written"


class Turn(NamedTuple):
    """From a frame as it is stored to the frame as it is shown, in this order."""

    transposed: bool = False
    flipped_across: bool = False
    flipped_down: bool = False

    def sized(self, size: Size) -> Size:
        return (size[1], size[0]) if self.transposed else size

    def applied(self, pixels: np.ndarray) -> np.ndarray:
        pixels = pixels.swapaxes(0, 1) if self.transposed else pixels
        return np.ascontiguousarray(pixels[:: -1 if self.flipped_down else 1, :: -1 if self.flipped_across else 1])


@dataclass(frozen=True)
class Clip:
    name: str  # the name it came with
    open: Callable[[], IO[bytes]] = field(repr=False, compare=False)
    digest: str  # of its first megabyte and its length
    size: Size  # upright, in square pixels
    turn: Turn
    seconds: float  # as its header has it, which may be wrong; 0 if it does not say
    taken: str | None  # the camera's clock, as a naive ISO datetime
    cut_short: bool  # the file is shorter than its header says

    @property
    def box(self) -> Box:
        return Box(0, 0, *self.size)


@dataclass(frozen=True, eq=False)
class Moment:
    """One decoded frame. Ask for its pixels in the thread that reads the clip."""

    number: int  # from 0
    time: float  # in seconds from the first frame
    _frame: Any = field(repr=False)
    _reading: "Reading" = field(repr=False)

    def rgb(self, long_side: int | None = None) -> Rgb:
        return self._reading.pixels(self._frame, "rgb24", long_side)

    def grey(self, long_side: int) -> Grey:
        return self._reading.pixels(self._frame, "gray", long_side)


class Reading:
    """One pass through a clip. It steps over what is damaged, and gives the same frames every time."""

    def __init__(self, clip: Clip) -> None:
        self.clip = clip
        self.seconds = 0.0  # to the end of the last frame given
        self._damaged = False
        self._scalers: dict[tuple[str, Size], Any] = {}

    def __iter__(self) -> Iterator[Moment]:
        with _video_of(self.clip.open, self.clip.name) as stream:
            step = 1 / float(stream.guessed_rate or USUAL_RATE)
            origin, time = None, -step
            for number, frame in enumerate(_decoded(stream, self._note_damage)):
                stamp = frame.best_effort_timestamp
                stamped = time + step if stamp is None else float(stamp * stream.time_base)
                origin = stamped if origin is None else origin
                time = 0.0 if not number else stamped - origin if stamped - origin > time else time + step
                if time > MOST_HOURS * 3600:
                    raise BadFile(self.clip.name, _TOO_LONG)
                self.seconds = time + (float(frame.duration * stream.time_base) if frame.duration > 0 else step)
                yield Moment(number, time, frame, self)

    @property
    def note(self) -> str | None:
        """What was wrong with the clip, once it has been read to its end."""
        if self.clip.cut_short or self.clip.seconds - self.seconds > max(1, 0.02 * self.seconds):
            return f"The clip is cut short. Only its first {self.seconds:.1f} seconds could be read."
        return "The clip is damaged. Only the frames that could be read were used." if self._damaged else None

    def pixels(self, frame: Any, layout: str, long_side: int | None) -> np.ndarray:
        from av.video.reformatter import VideoReformatter

        size = self.clip.turn.sized(fitted(self.clip.size, long_side or max(self.clip.size)))
        scaler = self._scalers.setdefault((layout, size), VideoReformatter())
        return self.clip.turn.applied(scaler.reformat(frame, *size, layout, threads=1).to_ndarray())

    def _note_damage(self) -> None:
        self._damaged = True


def read_clip(path: Path, name: str | None = None) -> Clip:
    """The clip at `path`, called `name` or else by its file name. Only its header and first frame are read."""
    name = name or path.name
    return _clip(partial(open_file, path.absolute(), name), name)


def open_clip(data: bytes | memoryview, name: str) -> Clip:
    """From an upload, which is moved to disk."""
    return _clip(Spool().keep(data).open, name)


def _clip(open_bytes: Callable[[], IO[bytes]], name: str) -> Clip:
    with open_bytes() as file:
        head, length = file.read(HEAD_BYTES), file.seek(0, io.SEEK_END)
    with _video_of(open_bytes, name) as stream:
        seconds = float((stream.duration or 0) * stream.time_base)
        if seconds > MOST_HOURS * 3600:
            raise BadFile(name, _TOO_LONG)
        if stream.cctx.width * stream.cctx.height > MOST_PIXELS:
            raise BadFile(name, _TOO_LARGE)
        with closing(_decoded(stream, lambda: None)) as frames:
            if (first := next(frames, None)) is None:
                raise BadFile(name, _UNREADABLE)
        stretch = min(max(float(stream.sample_aspect_ratio or 1), 1 / 4), 4)
        turn = _turn_of(first)
        width, height = turn.sized((round(first.width * stretch), first.height))
        if min(width, height) < MIN_SIDE:
            raise BadFile(name, f"the clip is too small to show an animal ({width} × {height} pixels)")
        digest = hashlib.sha256(head + str(length).encode()).hexdigest()
        taken = _time_taken(stream.metadata | stream.container.metadata)
        return Clip(name, open_bytes, digest, (width, height), turn, seconds, taken, length < promised_bytes(head))


@contextmanager
def _video_of(open_bytes: Callable[[], IO[bytes]], name: str) -> Iterator[Any]:
    import av

    with open_bytes() as file:
        if not (head := file.read(16)):
            raise BadFile(name, "the file is empty")
        if (demuxer := demuxer_for(head)) is None:
            raise BadFile(name, f"this is not an {CLIP_FORMAT_NAMES} clip")
        file.seek(0)
        try:
            container = av.open(file, "r", format=demuxer)
        except (av.FFmpegError, OSError) as error:
            raise BadFile(name, _UNREADABLE) from error
        with container:
            stream: Any = container.streams.best("video")
            if stream is None or stream.disposition & av.stream.Disposition.attached_pic:
                raise BadFile(name, "it holds no video")
            if stream.cctx is None:
                raise BadFile(name, "its video is in a coding that cannot be read; save it as H.264")
            stream.cctx.options = {"max_pixels": str(MOST_PIXELS)}  # whatever the header says
            stream.cctx.thread_count = 1  # with more, a damaged clip gives other frames each time
            yield stream


def _decoded(stream: Any, note_damage: Callable[[], None]) -> Any:
    import av

    def frames_in(packet: Any) -> list[Any]:
        try:
            frames = stream.decode(packet)
        except av.FFmpegError:
            note_damage()
            return []
        if (packet and packet.is_corrupt) or any(frame.is_corrupt for frame in frames):
            note_damage()
        return frames

    try:
        for packet in stream.container.demux(stream):
            if packet.size:  # an empty one would end the decoding
                yield from frames_in(packet)
    except (av.FFmpegError, OSError, IndexError):  # IndexError: damage that looks like one more stream
        note_damage()
    yield from frames_in(None)


def _turn_of(frame: Any) -> Turn:
    """A mirror counts as much as a rotation: it would make a left flank pass for a right one."""
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return Turn()
    (a, b, _), (c, d, _), _ = np.frombuffer(matrix, np.int32).reshape(3, 3).tolist()
    return Turn(True, c < 0, b < 0) if abs(b) > abs(a) else Turn(False, a < 0, d < 0)


def _time_taken(tags: dict[str, str]) -> str | None:
    """As written, whatever its zone. A clock that was never set says 1904 or 1970."""
    for tag in ("com.apple.quicktime.creationdate", "creation_time", "date"):
        with suppress(ValueError):
            year, month, day, *clock = map(int, re.findall(r"\d{1,4}", tags.get(tag, ""))[:6])
            hour, minute, second = [*clock, 0, 0, 0][:3]
            if year > 1970:
                return datetime(year, month, day, hour, minute, second).isoformat()
    return None
