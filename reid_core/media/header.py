"""What the start of a photo says, read without the rest of the file."""

from dataclasses import dataclass
from typing import IO

from reid_core.media import exif
from reid_core.media.formats import format_of

_HEAD_BYTES = 65_536


@dataclass(frozen=True)
class Header:
    camera: str | None = None
    taken: str | None = None
    orientation: int = 1  # that is still to apply
    xmp: bytes | None = None


def read_header(stream: IO[bytes]) -> Header:
    """Empty for a damaged file, whose fault is named when it is opened as a photo."""
    try:
        head = stream.read(_HEAD_BYTES)
        if (found := format_of(head)) is None:
            return Header()
        stream.seek(0)
        image = found.reader(stream)
        tags = exif.read_exif(image, head)
        orientation = exif.pending_orientation(image, tags)
        return Header(exif.camera(tags), exif.time_taken(tags), orientation, image.info.get("xmp"))
    except Exception:  # each decoder has its own ways to fail
        return Header()
