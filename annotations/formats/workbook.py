"""Excel workbooks in which text stays text: `007` keeps its zeros, and `=1+1` is never run."""

import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from xlsxwriter import Workbook

from reid_core.errors import ResightError

Cell: TypeAlias = str | int | float

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767  # Excel's own


def as_workbook(sheets: Mapping[str, Sequence[Sequence[Cell]]]) -> bytes:
    """Each sheet's first row is its headings."""
    stream = io.BytesIO()
    with Workbook(stream, {"constant_memory": True}) as book:
        bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        for title, (headings, *rows) in sheets.items():
            if len(rows) >= MOST_ROWS or len(headings) > MOST_COLUMNS:
                raise ResightError("The table is larger than an Excel sheet can be. Export it as csv.")
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            for column, heading in enumerate(headings):
                # Formatted as text, a cell stays text even when someone edits it.
                holds_numbers = any(not isinstance(row[column], str) for row in rows[:100])
                sheet.set_column(
                    column, column, max(20, min(40, len(str(heading)) + 3)), None if holds_numbers else text
                )
            sheet.set_row(0, None, bold)
            for number, row in enumerate((headings, *rows)):
                _write_row(sheet, number, row)
    return stream.getvalue()


def _write_row(sheet: Any, number: int, row: Iterable[Cell]) -> None:
    for column, cell in enumerate(row):
        if cell == "":
            continue
        if not isinstance(cell, str):
            sheet.write_number(number, column, cell)
        elif len(cell) > LONGEST_CELL:
            raise ResightError(f"The text “{cell[:30]}…” is longer than an Excel cell can be. Export it as csv.")
        elif cell.startswith("<r>"):  # whole, XlsxWriter would take it for its own markup
            sheet.write_rich_string(number, column, "<", "r", cell[2:])
        else:
            sheet.write_string(number, column, cell)
