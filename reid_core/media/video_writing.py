"""Pictures to a clip, without sound or any metadata."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import IO

from reid_core.arrays import Rgb

TICKS = 1000  # in a second


@dataclass(frozen=True)
class Coding:
    container: str
    codec: str
    options: Mapping[str, str]


MP4 = Coding("mp4", "libx264", {"preset": "veryfast", "crf": "21"})  # for any player


def for_browsers(bits_a_second: int) -> Coding:
    """WebM, as browsers built without patented codecs play no H.264."""
    return Coding("webm", "libvpx-vp9", {"deadline": "realtime", "cpu-used": "8", "g": "60", "b": str(bits_a_second)})


def write_clip(file: IO[bytes], pictures: Iterable[tuple[float, Rgb]], coding: Coding = MP4) -> None:
    """Each picture comes with its time in seconds. An odd last row or column is left off, as players need."""
    import av
    from av.video.reformatter import VideoReformatter

    with av.open(file, "w", format=coding.container) as container:
        stream = container.add_stream(coding.codec, options=dict(coding.options))
        assert isinstance(stream, av.VideoStream)
        stream.time_base = stream.cctx.time_base = Fraction(1, TICKS)
        converter, tick = VideoReformatter(), -1
        lengths: dict[int | None, int] = {}

        def encode(frame: av.VideoFrame | None) -> None:
            for packet in stream.encode(frame):
                packet.duration = lengths.pop(packet.pts, 0)  # or the last frame is never shown
                container.mux(packet)

        for time, rgb in pictures:
            height, width = (side - side % 2 for side in rgb.shape[:2])
            if tick < 0:
                stream.cctx.width, stream.cctx.height = width, height
            frame = av.VideoFrame.from_ndarray(rgb[:height, :width].copy(), "rgb24")
            frame = converter.reformat(frame, format="yuv420p", threads=1)
            frame.pts = max(tick + 1, round(time * TICKS))
            lengths[frame.pts], tick = frame.pts - tick, frame.pts
            encode(frame)
        encode(None)
