"""Recognises locations in the columns and notes that people bring, so that exports can leave them out."""

import re
from functools import lru_cache

REMOVED = "[location left out]"

_WORDS_OF_HEADING = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LOCATION_WORD = re.compile(
    r"(dec|dd)?(lat|lon|long|lng|latlon|latlong|latlng|lonlat)(dd|deg)?|[xy]|xy|loc|geo|grid|gridref|mgrs|wkt|wgs"
    r"|places?|placename|sites?|sitename|stations?|east|north|position|utm.*|geom.*|geohash|georef.*"
    r"|.*(latitud|longitud|gps|easting|northing|coord(?!inator)|locat|localit|waypoint).*"
)
_DEGREES = r"\d{1,3}[.,]\d{3,}\s*°?"
_SEXAGESIMAL = r"""\d{1,3}\s*[°º]\s*\d{1,2}(?:[.,]\d+)?\s*['′’](?:\s*\d{1,2}(?:[.,]\d+)?\s*["″”'′]*)?"""  # noqa: RUF001
_COORDINATES = re.compile(
    rf"[-+NS]?{_DEGREES}\s*[NS]?[\s,;/]+(?:(?i:lon\w*|lng)[\s:=]*)?[-+EW]?\s?{_DEGREES}(?:\s*[EW]\b)?"
    rf"|[-+NSEW]?{_SEXAGESIMAL}(?:\s*[NSEW]\b)?"
    r"|\b\d{1,2}\s?[C-X]\s+\d{6}\s*m?E?[\s,]+\d{7}\b"  # UTM
)


@lru_cache(1024)
def is_location_column(heading: str) -> bool:
    words = [word.lower() for word in _WORDS_OF_HEADING.findall(heading)]
    return words in (["e"], ["n"], ["e", "m"], ["n", "m"]) or any(map(_LOCATION_WORD.fullmatch, words))


@lru_cache(4096)
def without_coordinates(text: str) -> str:
    return _COORDINATES.sub(REMOVED, text)
