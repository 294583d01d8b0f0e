"""What one cell means. Each reader raises ValueError for a cell that it cannot make sense of."""

import ast
import math
import re
import unicodedata
from typing import Any

from reid_core.sources.entry import NOT_KNOWN, Outline

SEXES = {"f": "female", "female": "female", "♀": "female", "m": "male", "male": "male", "♂": "male"}
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
_DECIMAL = r"\d+(?:[.,]\d+)?"
_SEXAGESIMAL = re.compile(
    rf"([-+]?)({_DECIMAL})\s*[°od:]?(?:(?<!\d)\s*|\s+)(?:({_DECIMAL})\s*[':’′]?(?:\s*({_DECIMAL})\s*[\"'”′]*)?)?"  # noqa: RUF001
)


def keyword(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).lower().replace("\N{MINUS SIGN}", "-").rstrip(".")


def is_known(cell: str) -> bool:
    return keyword(cell) not in NOT_KNOWN and not _SPREADSHEET_ERROR.fullmatch(cell)


def number(cell: Any) -> float:
    """With a decimal point or comma."""
    if not math.isfinite(value := float(keyword(cell).replace(",", ".") if isinstance(cell, str) else cell)):
        raise ValueError(cell)
    return value


def pixels(cell: str) -> float:
    if re.fullmatch(r"1?[1-9][.,]\d{3}|10[.,]\d{3}", cell):  # a thousand and more, or next to nothing?
        raise ValueError(cell)
    return number("".join(cell.split()))


def grade(cell: str) -> int:
    if (value := number(cell)) not in (1, 2, 3):
        raise ValueError(cell)
    return int(value)


def latitude(cell: str) -> float:
    return _degrees(cell, "n", "s", 90)


def longitude(cell: str) -> float:
    return _degrees(cell, "e", "w", 180)


def box(cell: str) -> tuple[float, ...]:
    """Such as `10,20,30,40` or `[10. 20. 30. 40.]`."""
    return box_of(re.split(r"[,;\s]+", cell.strip("[]() ")))


def box_of(sides: Any) -> tuple[float, ...]:
    if len(numbers := tuple(map(number, sides))) != 4 or min(numbers[2:]) < 0:
        raise ValueError(sides)
    return numbers


def mask(cell: str) -> Outline:
    try:
        return mask_of(ast.literal_eval(cell))
    except (SyntaxError, TypeError, LookupError, RecursionError, MemoryError, OverflowError) as error:
        raise ValueError(cell) from error


def mask_of(segmentation: Any) -> Outline:
    """COCO's: RLE, polygons, or one bare polygon."""
    if isinstance(segmentation, dict):
        height, width = map(int, segmentation["size"])
        counts = segmentation["counts"]
        runs = counts.decode() if isinstance(counts, bytes) else counts
        return Outline(runs=runs if isinstance(runs, str) else tuple(map(int, runs)), canvas=(width, height))
    if not isinstance(segmentation, list | tuple):
        raise ValueError(segmentation)
    parts = segmentation if segmentation and isinstance(segmentation[0], list | tuple) else [segmentation]
    if any(len(part) % 2 for part in parts):
        raise ValueError(segmentation)
    return Outline(polygons=tuple(tuple(map(number, part)) for part in parts if len(part) >= 6))


def _degrees(cell: str, positive: str, negative: str, limit: int) -> float:
    """Decimal, or in degrees, minutes and seconds."""
    text = keyword(cell)
    bare = text.strip(f"{positive}{negative} ")
    if found := _SEXAGESIMAL.fullmatch(bare):
        degrees, minutes, seconds = (number(part or "0") for part in found.groups()[1:])
        if max(minutes, seconds) >= 60:
            raise ValueError(cell)
        value = (degrees + minutes / 60 + seconds / 3600) * (-1 if found[1] == "-" else 1)
    else:
        value = number(bare)
    if abs(value) > limit:
        raise ValueError(cell)
    return -abs(value) if negative in (text[0], text[-1]) else value
