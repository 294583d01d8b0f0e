"""An Excel workbook's cells as the text that a person sees in them."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any

from reid_core.errors import BadFile
from reid_core.media.files import check_file_size
from reid_core.sources.grid import HEADER_WITHIN_LINES, Likeness, Line

MOST_CELLS = 20_000_000
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)""")


class Workbook:
    def __init__(self, data: bytes, name: str) -> None:
        import openpyxl  # which refuses XML entities, as defusedxml is installed

        self.name = name
        with self._errors_explained():
            self._archive = zipfile.ZipFile(io.BytesIO(data))
            check_file_size(sum(info.file_size for info in self._archive.infolist()), f"{name}, unpacked")
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        self._sheets = {sheet.title: sheet for sheet in book.worksheets}
        self.titles = list(self._sheets)
        self.shown = [title for title, sheet in self._sheets.items() if sheet.sheet_state == "visible"]

    def header(self, title: str, likeness: Likeness) -> Line:
        with self._errors_explained():
            top = list(islice(self._lines(title), HEADER_WITHIN_LINES))
        return max(top, key=lambda line: likeness(line[1]), default=(0, []))

    def lines(self, title: str, first: int) -> list[Line]:
        """From the headings on. A cell that is merged down a column holds for each of its rows."""
        from openpyxl.utils import column_index_from_string

        with self._errors_explained():
            lines = {number: cells for number, cells in self._lines(title) if number >= first}
            merged = _MERGED.findall(self._archive.read(self._sheets[title]._worksheet_path))
            width = max(map(len, lines.values()), default=0)
            self._check_size(width * len(lines))
            for cells in lines.values():
                cells += [""] * (width - len(cells))
            last, filled = max(lines, default=0), 0
            for letters, top, bottom in merged:
                column, rows = (
                    column_index_from_string(letters.decode()) - 1,
                    range(int(top), min(int(bottom), last) + 1),
                )
                self._check_size(filled := filled + len(rows))
                if column < width and rows.start > first and rows.start in lines:
                    for number in filter(lines.__contains__, rows):
                        lines[number][column] = lines[rows.start][column]
        return list(lines.items())

    def _lines(self, title: str) -> Iterator[Line]:
        sheet, seen = self._sheets[title], 0
        sheet.reset_dimensions()  # other programs state them wrongly
        for number, row in enumerate(sheet.iter_rows(), 1):
            self._check_size(seen := seen + len(row) + 1)
            cells = list(map(_shown, row))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield number, cells

    def _check_size(self, cells: int) -> None:
        if cells > MOST_CELLS:
            raise BadFile(self.name, f"the sheet has more than {MOST_CELLS:,} cells; copy its table to a new workbook")

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):  # about styles and features that do not matter here
                yield
        except BadFile:
            raise
        except Exception as error:  # each part of a workbook has its own ways to fail
            cause = "this is not an Excel workbook, or it is damaged or has a password; save it again as .xlsx"
            raise BadFile(self.name, cause) from error


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, timedelta):
        value = (datetime.min + value % timedelta(days=1)).time()
    if isinstance(value, datetime):
        return (value + timedelta(milliseconds=500)).isoformat(" ", "seconds")
    if isinstance(value, date | time):
        return value.isoformat()
    if type(value) in (int, float) and value == int(value):
        padded = re.fullmatch("0+", cell.number_format or "")  # 7 in a cell with the format 000 shows as 007
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return (
        re.sub("_x(00[01][0-9A-F]|005F)_", lambda code: chr(int(code[1], 16)), str(value)).replace("\r\n", "\n").strip()
    )
