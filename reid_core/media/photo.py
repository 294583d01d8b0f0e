"""A photo: its original bytes, what its header says, and its pixels on demand."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from PIL import Image

from reid_core.arrays import Rgb
from reid_core.errors import BadFile
from reid_core.media import exif
from reid_core.media.decode import decode, upright_size
from reid_core.media.files import read_file
from reid_core.media.formats import FORMAT_NAMES, FORMATS, PHOTO_SUFFIXES, UNSUPPORTED_SUFFIXES, format_of

__all__ = ["MAX_PIXELS", "MIN_SIDE", "PHOTO_SUFFIXES", "Photo", "open_photo", "read_photo"]

MAX_PIXELS = 200_000_000
MIN_SIDE = 8
_TOO_LARGE = f"the photo is larger than the limit of {MAX_PIXELS // 10**6} megapixels; save a smaller copy"

Image.MAX_IMAGE_PIXELS = MAX_PIXELS  # Pillow's own limit is lower


@dataclass(frozen=True)
class Photo:
    name: str  # the name it came with
    data: bytes = field(repr=False)
    digest: str  # SHA-256 of the bytes
    suffix: str  # of the real format, whatever the name says
    width: int  # of the upright original
    height: int
    taken: str | None  # the camera's clock, as a naive ISO datetime
    location: tuple[float, float] | None = field(repr=False)  # latitude, longitude; kept out of logs

    def pixels(self, long_side: int | None = None) -> Rgb:
        """Upright 8-bit RGB, shrunk (never enlarged) so that the longer side is at most `long_side`."""
        with _opened(self.data, self.suffix, self.name) as (image, tags):
            return decode(image, exif.pending_orientation(image, tags), long_side)


def open_photo(data: bytes, name: str) -> Photo:
    """Reads the header only, so damage further in shows when the pixels are asked for."""
    if not data:
        raise BadFile(name, "the file is empty")
    if (suffix := PurePath(name).suffix.lower()) in UNSUPPORTED_SUFFIXES:
        raise BadFile(name, f"{suffix[1:].upper()} images are not supported; save it as {FORMAT_NAMES}")
    if (found := format_of(data)) is None:
        raise BadFile(name, f"this is not a {FORMAT_NAMES} image")
    with _opened(data, found.suffix, name) as (image, tags):
        width, height = upright_size(image, exif.pending_orientation(image, tags))
        digest = hashlib.sha256(data).hexdigest()
        return Photo(name, data, digest, found.suffix, width, height, exif.time_taken(tags), exif.location(tags))


def read_photo(path: Path, name: str | None = None) -> Photo:
    """The photo at `path`, called `name` or else by its file name."""
    name = name or path.name or str(path)
    return open_photo(read_file(path, name), name)


@contextmanager
def _opened(data: bytes, suffix: str, name: str) -> Iterator[tuple[Image.Image, Image.Exif]]:
    try:
        with FORMATS[suffix].open(data) as image:
            if image.width * image.height > MAX_PIXELS:
                raise BadFile(name, _TOO_LARGE)
            if min(image.size) < MIN_SIDE:
                raise BadFile(name, f"the image is too small to show an animal ({image.width} × {image.height} pixels)")
            yield image, exif.read_exif(image, data)
    except (BadFile, ImportError):
        raise
    except Image.DecompressionBombError as error:
        raise BadFile(name, _TOO_LARGE) from error
    except MemoryError as error:
        raise BadFile(name, "there is not enough memory to open the photo") from error
    except Exception as error:  # each decoder has its own ways to fail
        raise BadFile(name, "the file is truncated or damaged; copy it again from its source") from error
