"""Answers that are dear in a large catalog are kept until the record changes."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from reid_core.catalog.record import Record

Answer = TypeVar("Answer")


def per_revision(query: Callable[[Record], Answer]) -> Callable[[Record], Answer]:
    """For a query of what only actions change. Its answer is shared, so no caller may alter it."""
    kept: WeakKeyDictionary[Record, tuple[int, Answer]] = WeakKeyDictionary()

    @wraps(query)
    def remembered(record: Record) -> Answer:
        if record.in_transaction:  # which may be rolled back, and its revision used again
            return query(record)
        revision, known = record.revision, kept.get(record)
        if known is None or known[0] != revision:
            known = kept[record] = revision, query(record)
        return known[1]

    return remembered
