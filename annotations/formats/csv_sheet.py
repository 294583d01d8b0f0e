"""A catalog as a spreadsheet: one row for each animal."""

import csv
import io
import re
from collections.abc import Iterable

from annotations.formats.locations import is_location_column, without_coordinates
from reid_core import Catalog
from reid_core.catalog.queries import Animal

LABELS = ("file", "individual", "side", "encounter", "date", "species", "sex", "place", "notes")
BOX = ("box_x", "box_y", "box_width", "box_height")
_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?")


def export_csv(catalog: Catalog, locations: bool = False) -> bytes:
    """UTF-8 with the mark that Excel needs. `locations` keeps places and typed coordinates, never the camera's GPS."""
    rows = [_row(animal, locations) for animal in catalog.animals()]
    columns = list(dict.fromkeys([*LABELS, *BOX, *(column for row in rows for column in row)]))
    if not locations:
        columns = [column for column in columns if column in BOX or not is_location_column(column)]
    return as_sheet([columns, *([row.get(column, "") for column in columns] for row in rows)])


def as_sheet(lines: Iterable[Iterable[str]]) -> bytes:
    sheet = io.StringIO()
    csv.writer(sheet).writerows(map(_as_text, line) for line in lines)
    return sheet.getvalue().encode("utf-8-sig")


def _row(animal: Animal, locations: bool) -> dict[str, str]:
    row = {label: getattr(animal, label) or "" for label in LABELS}
    row |= dict(zip(BOX, map(str, animal.box), strict=True))
    for heading, cell in animal.extra.items():
        column = heading.lower() if heading.lower() in (*LABELS, *BOX) else heading
        while cell and row.get(column) not in (None, "", cell):  # the record says otherwise: keep both
            column += " (imported)"
        row[column] = cell or row.get(column, "")
    if locations:
        return row
    return {
        column: cell if column in ("file", "individual") else without_coordinates(cell) for column, cell in row.items()
    }


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not _NEGATIVE_NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell
