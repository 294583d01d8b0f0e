"""A labels table's bytes to rows of text, however a person or a spreadsheet laid them out."""

import csv
import io
from collections.abc import Iterator

from reid_core.errors import BadFile

COLUMNS = ("file", "individual", "species", "side", "encounter", "date", "role")
_DELIMITERS = ",;\t|"
_INVISIBLE = str.maketrans("\xa0\u202f", "  ", "\0\u200b\ufeff")  # odd spaces become plain; the rest goes
_HEADER_WITHIN_LINES = 30
_LONGEST_HEADER = 20_000


def has_file_column(data: bytes, table: str) -> bool:
    return _find_header(_lines(data, table)) is not None


def read_rows(data: bytes, table: str) -> dict[int, dict[str, str]]:
    """Trimmed cells by line number and column. The names in COLUMNS are lower-cased; others stay as typed."""
    lines = _lines(data, table)
    if (found := _find_header(lines)) is None:
        raise BadFile(table, 'there is no "file" column; head the column of photo paths "file"')
    records = _records(lines, *found, table)
    header = _column_names(next(records)[1], table)
    rows = {}
    for line, cells in records:
        if any(cells[len(header) :]):
            raise BadFile(table, f'line {line} has more cells than the header; put "quotes" around cells with commas')
        if any(cells) and [cell.lower() for cell in cells] != [name.lower() for name in header]:
            row = dict(zip(header, cells + [""] * len(header), strict=False))
            rows[line] = {
                name: cell if name == "file" else _trimmed(cell)  # a file's name may really hold odd spaces
                for name, cell in row.items()
                if cell or not name.startswith("unnamed ")
            }
    return rows


def _lines(data: bytes, table: str) -> list[str]:
    try:
        return io.StringIO(data.decode("utf-8-sig"), newline=None).readlines()
    except UnicodeDecodeError as error:
        raise BadFile(table, 'the text is not UTF-8; save the table as "CSV UTF-8"') from error


def _find_header(lines: list[str]) -> tuple[int, str] | None:
    """The line index and delimiter that give `file` and the most other known columns."""
    headers = {
        (index, delimiter): names
        for index, line in enumerate(lines[:_HEADER_WITHIN_LINES])
        for delimiter in _DELIMITERS
        for cells in csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True)
        if "file" in (names := {_trimmed(cell).lower() for cell in cells}.intersection(COLUMNS))
    }
    return max(headers, key=lambda place: len(headers[place]), default=None)


def _records(lines: list[str], start: int, delimiter: str, table: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise BadFile(table, f"line {line} cannot be read ({error}); check its quotation marks") from error


def _trimmed(cell: str) -> str:
    return cell.translate(_INVISIBLE).strip()


def _column_names(cells: list[str], table: str) -> list[str]:
    names: list[str] = []
    for position, cell in enumerate(cells, 1):
        name = known if (known := _trimmed(cell).lower()) in COLUMNS else cell or f"unnamed {position}"
        if name in names and name in COLUMNS:
            raise BadFile(table, f'two columns are headed "{name}"; rename one')
        names.append(f"{name} {position}" if name in names else name)
    return names
