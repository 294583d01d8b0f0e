"""A sheet's cells under their headings, however a person or a spreadsheet laid them out."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from reid_core.errors import BadFile
from reid_core.sources.text import decoded

HEADER_WITHIN_LINES = 30
_DELIMITERS = ",;\t|"
_INVISIBLE = str.maketrans("\xa0\u202f", "  ", "\0\u200b\ufeff")  # odd spaces become plain; the rest goes
_FORMULA_GUARD = re.compile(r"^'(?=['\s]*[-=+@])")
_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)
_PHOTO_NAME = re.compile(r"\.[a-z]{3,4}$", re.IGNORECASE)
_LONGEST_HEADER = 20_000

Line = tuple[int, list[str]]  # its number and its cells
Likeness = Callable[[Sequence[str]], tuple[int, ...]]  # how much a line's cells look like the headings


@dataclass(frozen=True)
class Grid:
    name: str
    headings: list[str]  # each different
    lines: dict[int, list[str]]  # by number, each as long as the headings


def heading_key(heading: str) -> str:
    """The same for `File name`, `file_name` and `FileName`."""
    plain = unicodedata.normalize("NFKC", heading).casefold()
    return "".join(filter(str.isalnum, plain)) or plain.strip()


def trimmed(cell: str) -> str:
    return cell.translate(_INVISIBLE).strip()


def text_lines(data: bytes, name: str, likeness: Likeness) -> Iterator[Line]:
    """From the headings on. The line and the delimiter are those that give the likeliest headings."""
    lines = io.StringIO(decoded(data), newline=None).readlines()
    headers = {
        (index, delimiter): likeness(cells)
        for index, line in enumerate(lines[:HEADER_WITHIN_LINES])
        for delimiter in _DELIMITERS
        for cells in csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True)
    }
    start, delimiter = max(headers, key=headers.__getitem__, default=(0, ","))
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    number = start + 1
    try:
        for cells in reader:
            yield number, [_FORMULA_GUARD.sub("", cell.strip()).strip() for cell in cells]
            number = start + reader.line_num + 1
    except csv.Error as error:
        raise BadFile(name, f"line {number} cannot be read ({error}); check its quotation marks") from error


def grid_of(lines: Iterable[Line], name: str) -> Grid:
    """Without empty lines, totals, and headings that are repeated further down."""
    lines = iter(lines)
    _, header = next(lines, (0, []))
    repeated = [cell.lower() for cell in header]
    kept = {}
    for number, cells in lines:
        if any(cells[len(header) :]):
            raise BadFile(name, f'line {number} has more cells than the header; put "quotes" around cells with commas')
        first = next(filter(None, map(trimmed, cells)), "")
        is_total = _TOTAL.fullmatch(first) and not any(map(_PHOTO_NAME.search, cells))
        if first and not is_total and [cell.lower() for cell in cells] != repeated:
            kept[number] = (cells + [""] * (len(header) - len(cells)))[: len(header)]
    headings: dict[str, None] = {}
    for position, cell in enumerate(map(trimmed, header), 1):
        headings[f"{cell or 'unnamed'} {position}" if not cell or cell in headings else cell] = None
    if len(headings) < len(header):
        raise BadFile(name, "two columns have the same heading; rename one")
    _refuse_twins(header, name)
    return Grid(name, list(headings), kept)


def _refuse_twins(header: list[str], name: str) -> None:
    keys = [trimmed(cell).lower() for cell in header]
    for key in ("file", "individual", "species", "side", "encounter", "date", "role"):
        if keys.count(key) > 1:
            raise BadFile(name, f'two columns are headed "{key}"; rename one')
