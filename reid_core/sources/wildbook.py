"""Wildbook's bulk import sheet: one row for each encounter, with any number of photos."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from reid_core.sources import cells
from reid_core.sources.entry import SIDES, Entry
from reid_core.sources.grid import heading_key
from reid_core.sources.options import ReadOptions
from reid_core.sources.rows import Row, entries_of

KIND = "Wildbook sheet"
FIRST_PHOTO = "encountermediaasset0"
_OF_A_PHOTO = re.compile(r"encounter(?:mediaasset(\d+)(|viewpoint|bbox|iaclass|keywords)|(keyword)(\d+)\d*)")
_NEVER_TURNED = tuple(range(2, 9))  # Wildbook's boxes are in the stored pixels


def entries(rows: Sequence[Row], table: str, options: ReadOptions) -> list[Entry]:
    return [
        replace(entry, outlines=entry.outlines and tuple(replace(o, unturned=_NEVER_TURNED) for o in entry.outlines))
        for entry in entries_of([photo for row in rows for photo in _photos(row)], table, options)
    ]


def _photos(row: Row) -> Iterator[Row]:
    fields, extra = dict(row.fields), {}
    photos: dict[int, dict[str, str]] = defaultdict(dict, {0: {"": fields["file"]}})
    by_key = {heading_key(heading): cell for heading, cell in row.extra.items()}
    for heading, cell in row.extra.items():
        if found := _OF_A_PHOTO.fullmatch(key := heading_key(heading)):
            photos[int(found[1] or found[4])][found[3] or found[2]] = cell
        elif key not in ("encountergenus", "encounterspecificepithet"):
            extra[heading] = cell
    species = f"{by_key.get('encountergenus', '')} {by_key.get('encounterspecificepithet', '')}".strip()
    fields["species"] = fields.get("species") or species
    if not fields.get("year") and not fields.get("date"):
        with suppress(KeyError, ValueError, OverflowError):
            since_1970 = timedelta(milliseconds=cells.number(by_key["encounterdateinmilliseconds"]))
            fields["date"] = (datetime(1970, 1, 1) + since_1970).isoformat(timespec="seconds")
    listed = [photo for _, photo in sorted(photos.items()) if photo.get("")] or [photos[0]]
    if len(listed) > 1 and not fields.get("encounter"):
        fields["encounter"] = listed[0][""]
    for photo in listed:
        keywords = "_".join(filter(None, (photo.get("keyword"), photo.get("keywords"))))
        side = photo.get("viewpoint") or fields.get("side") or _side_in(keywords)
        own = {"file": photo[""], "side": side, "box": photo.get("bbox") or fields.get("box", "")}
        is_only_a_side = cells.keyword(keywords) in ("", side)
        yield Row(row.where, fields | own, extra if is_only_a_side else extra | {"keywords": keywords})


def _side_in(keywords: str) -> str:
    sides = {SIDES[word] for word in re.findall(r"[a-z]{4,}", keywords.lower()) if word in SIDES}
    return sides.pop() if len(sides) == 1 else ""
