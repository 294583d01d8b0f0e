"""What an import would do, for a person to check first."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Camera:
    name: str  # as `ReadOptions.shift_clock` knows it
    photos: int  # among those whose dates were read
    first: str | None  # ISO, after any shift
    last: str | None


@dataclass(frozen=True)
class Preview:
    kind: str  # in words, such as "folder" or "Wildbook sheet"
    photos: int
    names: int  # distinct individuals
    rows: tuple[dict[str, str], ...]  # the first entries as they would be recorded, by field
    columns: tuple[tuple[str, str], ...] = ()  # each heading, and which of FIELDS it is read as
    sheets: tuple[str, ...] = ()  # of a workbook
    missing: tuple[str, ...] = ()  # files that are listed and not there
    cameras: tuple[Camera, ...] = ()
    keyword_parents: tuple[str, ...] = ()  # seen in the photos' keywords
    sampled: int = 0  # how many photos' dates, cameras and keywords were read
    boxes: int = 0  # animals that come with a box or a mask
    blank: int = 0  # photos that are listed as holding no animal
    left_out: int = 0  # rows with another role than `gallery`
