"""A catalog as a spreadsheet: one row for each animal."""

import csv
import io
import re
from collections.abc import Iterable

from annotations.formats.animal_table import animal_table
from annotations.formats.choices import TYPED, Choices
from annotations.formats.selection import Files, Selection
from reid_core import Catalog

# Apostrophes in front count too, so that `'=1` and `=1` stay two names.
_FORMULA = re.compile(r"(?!-\d+([.,]\d+)?\Z)['\s]*[-=+@]")
_CHANGED_BY_EXCEL = re.compile(r"0\d+|\d+[eE]\d+|\d{12,}|\d+[-/]\d+")


def csv_files(selection: Selection) -> Files:
    if name := next(filter(_CHANGED_BY_EXCEL.fullmatch, (each.individual or "" for each in selection.animals)), None):
        selection.notes.append(f"Excel changes a name like {name} when it opens a CSV file. The xlsx format keeps it.")
    return {"animals.csv": [as_sheet(animal_table(selection))]}


def export_csv(catalog: Catalog, locations: bool = False) -> bytes:
    """`locations` keeps places and typed coordinates, never the camera's GPS."""
    return as_sheet(animal_table(Selection(catalog, Choices(locations=TYPED if locations else None))))


def as_sheet(lines: Iterable[Iterable[str]], encoding: str = "utf-8-sig", delimiter: str = ",") -> bytes:
    """By default with the mark that Excel needs to show accents."""
    sheet = io.StringIO()
    csv.writer(sheet, delimiter=delimiter).writerows(map(_as_text, line) for line in lines)
    return sheet.getvalue().encode(encoding)


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if cell and _FORMULA.match(cell) else cell
