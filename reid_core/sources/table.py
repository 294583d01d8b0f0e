"""A sheet of labels, as text or in a workbook: one row for each photo, or for each animal."""

from dataclasses import replace
from functools import partial

from reid_core.errors import BadFile
from reid_core.sources import wildbook
from reid_core.sources.columns import HEADINGS, likeness, map_columns
from reid_core.sources.grid import Grid, grid_of, heading_key, text_lines
from reid_core.sources.member import Member
from reid_core.sources.options import Question, ReadOptions
from reid_core.sources.reading import Reading
from reid_core.sources.rows import entries_of, rows_of
from reid_core.sources.trees import folded
from reid_core.sources.workbook import Workbook

WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm"})
TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".txt"}) | WORKBOOK_SUFFIXES
_WILDLIFE_DATASETS = HEADINGS | {"orientation": "side", "position": "side"}


def has_file_column(table: Member, options: ReadOptions) -> bool:
    name, like = str(table.path), partial(likeness, options=options)
    if table.suffix in WORKBOOK_SUFFIXES:
        book = Workbook(table.content(), name)
        return any(like(book.header(title, like)[1])[0] for title in book.titles)
    return bool(like(next(text_lines(table.content(), name, like), (0, []))[1])[0])


def read_table(table: Member, options: ReadOptions) -> Reading:
    """Its photos are yet to be located."""
    grid, sheets = _grid(table, options)
    keys = set(map(heading_key, grid.headings))
    is_dataset = keys >= {"identity", "path"}
    columns = map_columns(grid, options, _WILDLIFE_DATASETS if is_dataset else HEADINGS)
    rows = rows_of(grid, columns)
    if wildbook.FIRST_PHOTO in keys:
        return Reading(wildbook.KIND, wildbook.entries(rows, grid.name, options), tuple(columns.items()), sheets)
    entries = entries_of(rows, grid.name, options)
    if is_dataset:
        entries = [replace(entry, individual=None) if entry.individual == "unknown" else entry for entry in entries]
    kind = "wildlife-datasets table" if is_dataset else "Excel sheet" if sheets else "CSV sheet"
    return Reading(kind, entries, tuple(columns.items()), sheets)


def _grid(table: Member, options: ReadOptions) -> tuple[Grid, tuple[str, ...]]:
    name, like = str(table.path), partial(likeness, options=options)
    if table.suffix not in WORKBOOK_SUFFIXES:
        return grid_of(text_lines(table.content(), name, like), name), ()
    book = Workbook(table.content(), name)
    if options.sheet:
        titles = [title for title in book.titles if folded(title.strip()) == folded(options.sheet.strip())]
        if not titles:
            raise Question(f'{name}: it has no sheet called "{options.sheet}".', "sheet", book.titles)
    else:
        filled = {title: cells for title in book.shown if (cells := book.header(title, like)[1])}
        titles = [title for title, cells in filled.items() if like(cells)[0]] or list(filled)
    if not titles:
        raise BadFile(name, "the workbook is empty")
    if len(titles) > 1:
        raise Question(f"{name}: more than one of its sheets could list the photos.", "sheet", titles)
    return grid_of(book.lines(titles[0], book.header(titles[0], like)[0]), name), tuple(book.titles)
