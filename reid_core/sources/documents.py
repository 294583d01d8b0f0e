"""JSON files, and what to say when one is not laid out as its format demands."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from reid_core.errors import BadFile
from reid_core.sources.grid import trimmed
from reid_core.sources.member import Member
from reid_core.sources.text import decoded

_NOT_ANIMALS = frozenset({"person", "human", "vehicle", "car", "truck", "empty", "blank"})
_NO_SPECIES = frozenset({"", "animal", "item", "object", "unknown", "no cv result"})


def read_json(member: Member) -> Any:
    try:
        return json.loads(decoded(member.content()))
    except (ValueError, RecursionError) as error:
        raise BadFile(str(member.path), f"this is not JSON, or it is cut short ({error})") from error


@contextmanager
def laid_out_as(kind: str, file: str, where: str = "it") -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        fault = f"it lacks {error}" if isinstance(error, KeyError) else "a value is missing, or of the wrong kind"
        raise BadFile(file, f"{where} is not as {kind} writes it ({fault})") from error


def text_of(value: Any) -> str:
    """A JSON value as a cell would hold it."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else trimmed(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def is_animal(label: str) -> bool:
    return label.strip().lower() not in _NOT_ANIMALS


def species_of(label: str) -> str | None:
    """Of a detector's class."""
    return None if label.strip().lower() in _NO_SPECIES or not is_animal(label) else label.strip()
