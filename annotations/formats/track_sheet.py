"""Clips' tracks as a spreadsheet: one row for each."""

from collections.abc import Iterable, Sequence
from typing import Any

from annotations.formats.animal_table import BOX
from annotations.formats.csv_sheet import as_sheet
from reid_core import Catalog
from reid_core.catalog.tracks import ClipIdentification, Track

COLUMNS = (
    *("file", "track", "start", "end", "individual", "decided"),
    *("suggestion", "score", "probability", "p_new", "time", *BOX, "date", "note"),
)


def export_tracks(catalog: Catalog, result: ClipIdentification) -> bytes:
    """`individual` is what a person decided, and `suggestion` the first candidate. Times are in seconds."""
    return track_sheet(track_rows(catalog, result))


def track_sheet(rows: Iterable[Sequence[str]]) -> bytes:
    return as_sheet([COLUMNS, *rows])


def track_rows(catalog: Catalog, result: ClipIdentification) -> list[list[str]]:
    rows = (_row(catalog, result, track) for track in result.in_order_of_appearance)
    return [["" if row.get(column) is None else str(row[column]) for column in COLUMNS] for row in rows]


def _row(catalog: Catalog, result: ClipIdentification, track: Track) -> dict[str, Any]:
    summary: dict[str, Any] = track.summary()
    first: dict[str, Any] = next(iter(summary["candidates"]), {})
    recorded = track.recorded(catalog.record)
    return {
        **summary,
        **first,
        **dict(zip(BOX, summary["box"], strict=True)),
        "file": result.clip.name.encode(errors="replace").decode(),
        "individual": recorded and recorded.individual,
        "decided": "yes" if recorded else "no",
        "suggestion": first.get("individual"),
        "date": result.clip.taken,
        "note": result.note,
    }
