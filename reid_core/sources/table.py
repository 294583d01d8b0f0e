"""A labels table: one row for each photo."""

import unicodedata
from collections.abc import Callable
from functools import partial
from pathlib import Path

from reid_core.media.files import read_file
from reid_core.media.photo import Photo, read_photo
from reid_core.sources.dates import iso_dates
from reid_core.sources.entry import NOT_KNOWN, SIDES, Entry, failing
from reid_core.sources.rows import COLUMNS, read_rows

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".txt"})


def with_slashes(file: str) -> str:
    return file.replace("\\", "/")


def read_table(path: Path) -> list[Entry]:
    rows = read_rows(read_file(path, str(path)), str(path))
    return table_entries(rows, str(path), lambda file: read_photo(path.parent / with_slashes(file), file))


def table_entries(rows: dict[int, dict[str, str]], table: str, load: Callable[[str], Photo]) -> list[Entry]:
    """`load` gives the photo for a `file` cell."""
    dates = iso_dates({line: row.get("date", "") for line, row in rows.items()}, table)
    entries = []
    for line, row in rows.items():
        file = row["file"] or f"{table}, line {line}"
        side = _keyword(row.get("side", ""))
        entries.append(
            Entry(
                file,
                partial(load, file) if row["file"] else failing(file, 'the "file" cell is blank'),
                individual=row.get("individual") or None,
                species=row.get("species") or None,
                side=None if side in NOT_KNOWN else SIDES.get(side, side),
                encounter=row.get("encounter") or None,
                date=dates.get(line),
                role=_keyword(row["role"]) if "role" in row else None,
                extra={name: cell for name, cell in row.items() if name not in COLUMNS},
            )
        )
    return entries


def _keyword(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).lower().rstrip(".")
