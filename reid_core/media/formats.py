"""The photo formats that Resight reads, and how each is recognised from its first bytes."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

from PIL import Image, JpegImagePlugin, PngImagePlugin, TiffImagePlugin, WebPImagePlugin

FORMAT_NAMES = "JPEG, PNG, TIFF, WebP or HEIC"
PHOTO_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".tif", ".tiff", ".webp", ".heic", ".heif", ".hif"}
)
# Refused by name: many RAW files pass for a TIFF and would yield only their thumbnail.
UNSUPPORTED_SUFFIXES = frozenset(
    {".arw", ".cr2", ".cr3", ".crw", ".dng", ".nef", ".nrw", ".orf", ".pef", ".raf", ".raw", ".rw2", ".srw"}
    | {".avif", ".bmp", ".gif", ".jp2", ".jxl", ".pgm", ".ppm", ".psd"}
)


@dataclass(frozen=True)
class Format:
    suffix: str
    signature: bytes  # a regular expression
    # Not `Image.open`: Ultralytics replaces that with a version that installs packages when it meets a bad file.
    reader: Callable[[IO[bytes]], Image.Image]

    def open(self, data: bytes) -> Image.Image:
        """The image with its header read and its pixels not yet decoded."""
        return self.reader(io.BytesIO(data))


def _read_heif(stream: IO[bytes]) -> Image.Image:
    from pillow_heif import HeifImageFile

    return HeifImageFile(stream)


FORMATS = {
    known.suffix: known
    for known in (
        Format(".jpg", rb"\xff\xd8\xff", JpegImagePlugin.JpegImageFile),
        Format(".png", rb"\x89PNG", PngImagePlugin.PngImageFile),
        Format(".tif", rb"II[*+]\x00|MM\x00[*+]", TiffImagePlugin.TiffImageFile),
        Format(".webp", rb"RIFF....WEBP", WebPImagePlugin.WebPImageFile),
        Format(".heic", rb"....ftyp(hei[cxms]|hev[cxms]|mif1|msf1)", _read_heif),
    )
}


def format_of(data: bytes) -> Format | None:
    return next((known for known in FORMATS.values() if re.match(known.signature, data, re.DOTALL)), None)
