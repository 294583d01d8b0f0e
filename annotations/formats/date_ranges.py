"""A table of date ranges, as a person saved it."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from reid_core.errors import BadFile
from reid_core.media.files import read_file
from reid_core.sources.dates import iso_dates
from reid_core.sources.grid import Grid, grid_of, heading_key, text_lines, trimmed
from reid_core.sources.table import WORKBOOK_SUFFIXES
from reid_core.sources.workbook import Workbook

_HEADINGS = {
    "start": ("start", "startdate", "datestart", "from", "datefrom", "begin", "first", "firstday"),
    "end": ("end", "enddate", "dateend", "to", "dateto", "until", "stop", "last", "lastday"),
    "name": ("name", "occasion", "label", "session", "survey"),
}


class DateRange(NamedTuple):
    start: date
    end: date  # included
    name: str = ""

    def in_words(self) -> str:
        return f"{self.start} to {self.end}" + (f" ({self.name})" if self.name else "")


def read_date_ranges(path: Path, order: str | None) -> list[DateRange]:
    """In order of time. `order` says how to read a date such as 03/04/2024."""
    grid = _grid(path)
    if not (columns := _columns(grid.headings)).keys() >= {"start", "end"}:
        raise BadFile(grid.name, 'a table of occasions needs columns headed "start" and "end"')
    rows = {number: {field: trimmed(line[at]) for field, at in columns.items()} for number, line in grid.lines.items()}
    cells = {f"line {number}, {field}": row[field] for number, row in rows.items() for field in ("start", "end")}
    dates, ranges = iso_dates(cells, grid.name, order), []
    if blank := next((where for where in cells if where not in dates), None):
        raise BadFile(grid.name, f"{blank}: there is no date")
    for number, row in rows.items():
        start, end = (date.fromisoformat(dates[f"line {number}, {field}"][:10]) for field in ("start", "end"))
        if end < start:
            raise BadFile(grid.name, f"line {number}: the range ends before it starts")
        ranges.append(DateRange(start, end, row.get("name", "")))
    if not ranges:
        raise BadFile(grid.name, "it holds no date range")
    for earlier, later in pairwise(ranges := sorted(ranges)):
        if later.start <= earlier.end:
            raise BadFile(grid.name, f"{earlier.in_words()} and {later.in_words()} overlap; both ends count")
    return ranges


def _grid(path: Path) -> Grid:
    data, name = read_file(path, str(path)), str(path)
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        return grid_of(text_lines(data, name, _likeness), name)
    book = Workbook(data, name)
    headers = {title: book.header(title, _likeness) for title in book.shown}
    title = max(headers, key=lambda each: _likeness(headers[each][1]), default=None)
    return grid_of(book.lines(title, headers[title][0]) if title else [], name)


def _columns(line: Sequence[str]) -> dict[str, int]:
    keys = list(map(heading_key, line))
    return {field: keys.index(key) for field, known in _HEADINGS.items() for key in reversed(known) if key in keys}


def _likeness(line: Sequence[str]) -> tuple[int, ...]:
    return (len(_columns(line)),)
