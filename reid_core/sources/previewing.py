"""What an import would do, for a person to check first."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from reid_core.media.header import Header
from reid_core.names import natural_order
from reid_core.sources.clocks import shifted
from reid_core.sources.entry import LABELS, Entry
from reid_core.sources.keywords import parents_in
from reid_core.sources.reading import Reading

FIRST_ROWS = 10
MOST_SAMPLED = 500  # photos whose headers are read, so that a memory card's preview is quick
_MOST_SAMPLED_FOR_KEYWORDS = 100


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
    individuals: tuple[tuple[str, int], ...] = ()  # each name as first spelled, and how often it is given
    unnamed: int = 0  # photos that come without a name
    clips: int = 0  # which are not imported


def preview_of(reading: Reading) -> Preview:
    entries = [entry for entry in reading.entries if entry.is_wanted]
    present = [entry for entry in entries if entry.member]
    photos = list({entry.member: entry for entry in present}.values())
    sample, spellings = _spread(photos, MOST_SAMPLED), defaultdict(list)
    for name in filter(None, (entry.individual for entry in present)):
        spellings[" ".join(name.casefold().split())].append(name)
    return Preview(
        reading.kind,
        photos=len(photos),
        names=len(spellings),
        rows=tuple(map(_row, entries[:FIRST_ROWS])),
        columns=reading.columns,
        sheets=reading.sheets,
        missing=tuple(dict.fromkeys(entry.file for entry in entries if not entry.member)),
        cameras=_cameras(sample),
        keyword_parents=parents_in(_spread(photos, _MOST_SAMPLED_FOR_KEYWORDS), reading.tree),
        sampled=len(sample),
        boxes=sum(len(entry.outlines or ()) for entry in present),
        blank=sum(entry.outlines == () for entry in photos),
        left_out=len(reading.entries) - len(entries),
        individuals=tuple((spellings[key][0], len(spellings[key])) for key in sorted(spellings, key=natural_order)),
        unnamed=len(photos) - len({entry.member for entry in present if entry.individual}),
        clips=len(reading.clips),
    )


def _spread(photos: list[Entry], most: int) -> list[Entry]:
    """Evenly, with the first and the last of each folder where the folders are few, as those bound its dates."""
    ends = {0, len(photos) - 1}
    for at in range(1, len(photos)):
        if photos[at].file.rpartition("/")[0] != photos[at - 1].file.rpartition("/")[0]:
            ends |= {at - 1, at}
    step = math.ceil(len(photos) / most)
    return [photo for at, photo in enumerate(photos) if at % step == 0 or (at in ends and len(ends) <= most)]


def _header(entry: Entry) -> Header:
    return entry.member.header() if entry.member else Header()


def _date(entry: Entry, header: Header) -> str | None:
    return entry.dated(shifted(header.taken, entry.clock_shift, entry.file))


def _row(entry: Entry) -> dict[str, str]:
    row = {"file": entry.file} | {name: str(getattr(entry, name) or "") for name in LABELS}
    return row | {"date": _date(entry, _header(entry)) or ""}


def _cameras(sample: Sequence[Entry]) -> tuple[Camera, ...]:
    dates = defaultdict(list)
    for entry in sample:
        header = _header(entry)
        if name := entry.camera or header.camera:
            dates[name].append(_date(entry, header))
    return tuple(
        Camera(name, len(seen), min(filter(None, seen), default=None), max(filter(None, seen), default=None))
        for name, seen in sorted(dates.items())
    )
