"""Arrays to image files' bytes, without any metadata."""

import io
from typing import Any

import numpy as np
from PIL import ExifTags, Image

from reid_core.arrays import Grey, Mask, Rgb


def to_png(array: Rgb | Grey | Mask) -> bytes:
    """A mask becomes 8-bit grey: 255 inside, 0 outside."""
    return _encode(array.astype(np.uint8) * 255 if array.dtype == np.bool_ else array, "PNG", compress_level=1)


def to_jpeg(array: Rgb | Grey, quality: int = 88) -> bytes:
    return _encode(array, "JPEG", quality=quality)


def to_dated_jpeg(array: Rgb, taken: str | None) -> bytes:
    """A clip's frame as a photo. Its only metadata is `taken`, an ISO datetime."""
    exif = Image.Exif()
    if taken:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken.replace("-", ":").replace("T", " ")
    return _encode(array, "JPEG", quality=95, exif=exif)


def _encode(array: np.ndarray, file_format: str, **options: Any) -> bytes:
    stream = io.BytesIO()
    Image.fromarray(array).save(stream, file_format, **options)
    return stream.getvalue()
