"""Where each photo was taken."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import TypeAlias

from reid_core.catalog import queries
from reid_core.catalog.queries import Animal
from reid_core.catalog.record import Record
from reid_core.sources import cells
from reid_core.sources.columns import HEADINGS
from reid_core.sources.grid import heading_key

Position: TypeAlias = tuple[float, float]  # latitude, longitude


def positions(record: Record, animals: Iterable[Animal]) -> dict[int, Position]:
    """By photo id: the record's, or else those in a sheet's columns that were kept as they came."""
    found = queries.locations(record)
    for animal in animals:
        if animal.extra and animal.photo_id not in found:
            typed = {_field(heading): cell for heading, cell in animal.extra.items() if cells.is_known(cell)}
            with suppress(KeyError, ValueError):
                if any(position := (cells.latitude(typed["latitude"]), cells.longitude(typed["longitude"]))):
                    found[animal.photo_id] = position
    return found


@lru_cache(1024)
def _field(heading: str) -> str | None:
    return HEADINGS.get(heading_key(heading))
