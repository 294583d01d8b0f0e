"""What a photo's EXIF says. Cameras write much junk there, and junk counts as absent."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base


def read_exif(image: Image.Image, data: bytes) -> Image.Exif:
    with suppress(Exception):
        if image.format == "PNG" and b"eXIf" not in data:
            return Image.Image.getexif(image)  # the PNG reader would decode every pixel to look for a late chunk
        return image.getexif()
    return Image.Exif()


def pending_orientation(image: Image.Image, exif: Image.Exif) -> int:
    """The EXIF orientation (1 to 8) still to apply. The TIFF and HEIF readers turn their images themselves."""
    with suppress(Exception):
        if image.format not in ("TIFF", "HEIF") and exif[Base.Orientation] in range(1, 9):
            return int(exif[Base.Orientation])
    return 1


def time_taken(exif: Image.Exif) -> str | None:
    with suppress(Exception):
        stamp = exif.get_ifd(IFD.Exif).get(Base.DateTimeOriginal) or exif[Base.DateTimeOriginal]
        year, month, day, hour, minute, second = map(int, re.findall(r"\d+", stamp)[:6])
        return datetime(year, month, day, hour, minute, second).isoformat() if year >= 1900 else None
    return None


def camera(exif: Image.Exif) -> str | None:
    """Its model, and its serial number where it writes one."""
    with suppress(Exception):
        parts = exif.get(Base.Model) or exif.get(Base.Make), exif.get_ifd(IFD.Exif).get(Base.BodySerialNumber)
        return " ".join(" ".join(part for part in parts if isinstance(part, str)).replace("\0", " ").split()) or None
    return None


def location(exif: Image.Exif) -> tuple[float, float] | None:
    with suppress(Exception):
        gps = exif.get_ifd(IFD.GPSInfo)
        latitude = _degrees(gps[GPS.GPSLatitude]) * {"N": 1, "S": -1}[gps[GPS.GPSLatitudeRef][0].upper()]
        longitude = _degrees(gps[GPS.GPSLongitude]) * {"E": 1, "W": -1}[gps[GPS.GPSLongitudeRef][0].upper()]
        if abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude):  # 0, 0 means "no fix"
            return latitude, longitude
    return None


def _degrees(parts: Any) -> float:
    degrees, minutes, seconds = map(float, parts)
    return degrees + minutes / 60 + seconds / 3600
