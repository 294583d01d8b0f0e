"""A photo without its metadata, for passing on: GPS can sit in EXIF, in XMP or in a maker's own notes."""

from reid_core.media.encode import to_jpeg
from reid_core.media.photo import Photo, open_photo

QUALITY = 95


def bare_photo(photo: Photo, name: str | None = None) -> Photo:
    """The upright pixels alone, at full size, so that the original's masks still fit."""
    return open_photo(to_jpeg(photo.pixels(), QUALITY), name or photo.name)
