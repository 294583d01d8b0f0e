"""Rows of labels as text, from whatever kind of file, to entries."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import time
from typing import TypeVar

from reid_core.errors import BadFile
from reid_core.sources import cells
from reid_core.sources.columns import BOX_FIELDS
from reid_core.sources.dates import iso_dates, time_of_day
from reid_core.sources.entry import SIDES, Entry, Outline, listed_entry
from reid_core.sources.grid import Grid, trimmed
from reid_core.sources.member import with_slashes
from reid_core.sources.options import EXTRA, IGNORE, ReadOptions

Value = TypeVar("Value")
_NO_FILE = 'the "file" cell is blank'
_DAY = ("year", "month", "day")


@dataclass
class Row:
    where: str  # such as "line 3"
    fields: dict[str, str]
    extra: dict[str, str] = field(default_factory=dict)
    outlines: tuple[Outline, ...] | None = None  # where they do not come as cells


def rows_of(grid: Grid, columns: Mapping[str, str]) -> list[Row]:
    rows = []
    for number, line in grid.lines.items():
        rows.append(row := Row(f"line {number}", {}))
        for (heading, name), cell in zip(columns.items(), line, strict=True):
            if name not in (EXTRA, IGNORE):
                row.fields[name] = cell if name == "file" else trimmed(cell)  # a file's name may hold odd spaces
            elif name == EXTRA and (cell or not heading.startswith("unnamed ")):
                row.extra[heading] = trimmed(cell)
    return rows


def entries_of(rows: Sequence[Row], table: str, options: ReadOptions) -> list[Entry]:
    """Their photos are yet to be located."""
    # A row without a photo, such as one of units, fails alone whatever else it holds.
    rows = [row if row.fields["file"] else Row(row.where, _only_its_role(row)) for row in rows]
    dates = iso_dates({row.where: _day(row) for row in rows}, table, options.dates)
    return [_Reader(row, table).entry(dates.get(row.where)) for row in rows]


def _only_its_role(row: Row) -> dict[str, str]:
    return {name: cell for name, cell in row.fields.items() if name in ("file", "role")}


def _day(row: Row) -> str:
    parts = [row.fields.get(name, "").removesuffix(".0") for name in _DAY]
    return row.fields.get("date") or ("-".join(parts) if all(map(cells.is_known, parts)) else "")


@dataclass(frozen=True)
class _Reader:
    row: Row
    table: str

    def entry(self, day: str | None) -> Entry:
        fields = self.row.fields
        file, side, sex = fields["file"], cells.keyword(fields.get("side", "")), fields.get("sex", "")
        if file and fields.get("folder") and "/" not in with_slashes(file):
            file = f"{with_slashes(fields['folder']).rstrip('/')}/{file}"
        # The record has no place for these, so they stay with the other columns.
        unplaced = ["camera", *(() if cells.keyword(sex) in cells.SEXES else ["sex"])]
        unplaced += () if day else (*_DAY, "time", "hour", "minute")
        return replace(
            listed_entry(file) if file else listed_entry(f"{self.table}, {self.row.where}").failed(_NO_FILE),
            individual=fields.get("individual") or None,
            species=fields.get("species") or None,
            side=SIDES.get(side, side) if cells.is_known(side) else None,
            sex=cells.SEXES.get(cells.keyword(sex)),
            encounter=fields.get("encounter") or None,
            date=f"{day[:10]}T{clock:%H:%M:%S}" if day and (clock := self._clock()) else day,
            place=fields.get("place") or None,
            notes=fields.get("notes") or None,
            quality=self._read("quality", cells.grade, "a grade from 1 (poor) to 3 (good)"),
            distinctiveness=self._read("distinctiveness", cells.grade, "a grade from 1 (poor) to 3 (good)"),
            location=self._location(),
            former_file=fields.get("former_file"),
            camera=fields.get("camera") or None,
            role=cells.keyword(fields["role"]) if "role" in fields else None,
            outlines=self._outlines(),
            extra=self.row.extra | {name: fields[name] for name in unplaced if cells.is_known(fields.get(name, ""))},
        )

    def _read(self, name: str, read: Callable[[str], Value], expected: str) -> Value | None:
        if not (cell := self.row.fields.get(name)) or not cells.is_known(cell):
            return None
        try:
            return read(cell)
        except (ValueError, OverflowError) as error:
            advice = "correct it, or keep its column as it is with --column HEADING=extra"
            raise BadFile(
                self.table, f'{self.row.where}: the {name} "{cell[:60]}" is not {expected}; {advice}'
            ) from error

    def _clock(self) -> time | None:
        hour = self._read("hour", lambda cell: time(int(cells.number(cell))), "from 0 to 23")
        minute = self._read("minute", lambda cell: time(0, int(cells.number(cell))), "from 0 to 59") or time.min
        return self._read("time", time_of_day, "a time such as 13:05") or (hour and hour.replace(minute=minute.minute))

    def _location(self) -> tuple[float, float] | None:
        latitude = self._read("latitude", cells.latitude, "in degrees from -90 to 90")
        longitude = self._read("longitude", cells.longitude, "in degrees from -180 to 180")
        if latitude is None or longitude is None or not (latitude or longitude):  # 0, 0 means "no fix"
            return None
        return latitude, longitude

    def _outlines(self) -> tuple[Outline, ...] | None:
        if self.row.outlines is not None:
            return self.row.outlines
        mask = self._read("outline", cells.mask, "a polygon or RLE as in COCO")
        if mask and mask.has_mask:
            return (mask,)
        box = self._read("box", cells.box, "x, y, width and height")
        sides = [self._read(name, cells.pixels, "a number of pixels without a thousands mark") for name in BOX_FIELDS]
        box = box or tuple(side for side in sides if side is not None)
        if 0 < len(box) < len(sides):
            raise BadFile(self.table, f"{self.row.where}: the box lacks one of {', '.join(BOX_FIELDS)}")
        return (Outline(box, fractions=max(box) <= 1),) if any(box) else None
