"""Clips composed from the practice herd."""

from fractions import Fraction
from functools import cache

import av
import numpy as np

from reid_core.geometry import resize
from reid_core.practice.herd import draw_frame

CODECS = {".mp4": "libx264", ".mov": "libx264", ".avi": "mpeg4", ".asf": "wmv2"}
SIZE = (640, 360)


@cache
def scene(*individuals, shot=3):
    return resize(draw_frame(individuals, shot)[0], SIZE)


def panned(picture, count, step=2):
    """As if the camera swung: the picture moves to the right."""
    padded = np.pad(picture, ((0, 0), (count * step, 0), (0, 0)), mode="edge")
    return [padded[:, (count - at) * step :][:, : picture.shape[1]] for at in range(count)]


def write(path, pictures, rate=10, times=None, tags=None, prepare=None, codec=None, options=None):
    """`times` are in milliseconds. `prepare` is given the stream before the first frame."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w", options=options) as container:
        container.metadata.update(tags or {})
        stream = container.add_stream(codec or CODECS[path.suffix.lower()], rate=rate)
        stream.cctx.height, stream.cctx.width = pictures[0].shape[:2]
        if stream.cctx.name == "libx264":
            stream.cctx.options = {"preset": "superfast", "crf": "18"}
            stream.cctx.pix_fmt = "yuv444p" if stream.cctx.width % 2 or stream.cctx.height % 2 else "yuv420p"
        else:
            stream.cctx.bit_rate = 2_000_000
        if times:
            stream.time_base = stream.cctx.time_base = Fraction(1, 1000)
        if prepare:
            prepare(stream)
        for at, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")
            frame.pts = times[at] if times else at
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
