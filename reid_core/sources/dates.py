"""A table's column of dates, however it is spelled, to ISO. Nothing is guessed."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time
from functools import lru_cache

from reid_core.errors import BadFile
from reid_core.sources.cells import is_known
from reid_core.sources.options import DAY_FIRST, MONTH_FIRST, YEAR_FIRST, Question

_CLOCK = re.compile(
    r"(?:t|,? |^)(?:at )?(\d{1,2})[:h](\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.? ?m\.?)?"
    r" ?(?:z|[a-z]{2,3}t|utc)? ?(?:[+-]\d\d?(?::?\d\d)?)?$"
)
_WEEKDAY_OR_ORDINAL = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\bof\b")
_CERTAIN = ("%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y")
_LAYOUTS = {
    DAY_FIRST: (*_CERTAIN, "%d %m %Y", "%d %m %y"),
    MONTH_FIRST: (*_CERTAIN, "%m %d %Y", "%m %d %y"),
    YEAR_FIRST: (*_CERTAIN, "%y %m %d"),
}
_SHORT_ISO = re.compile(r"\d\d-\d\d-\d\d(?!\d)")


def iso_dates(cells: Mapping[str, str], table: str, order: str | None = None) -> dict[str, str]:
    """Cells to ISO dates, both by where they stand, such as "line 3". Those without a date are left out."""
    may_be_iso = any(map(_SHORT_ISO.match, cells.values()))
    orders = [order] if order else list(_LAYOUTS) if may_be_iso else [DAY_FIRST, MONTH_FIRST]
    readings = {where: {each: _read(text, each) for each in orders} for where, text in cells.items() if is_known(text)}
    # An order is ruled out by any date that only the other order can read.
    readable = [reading for reading in readings.values() if any(reading.values())]
    orders = [each for each in orders if all(reading[each] for reading in readable)] or orders
    dates = {}
    for where, reading in readings.items():
        meanings = sorted({meaning for each in orders if (meaning := reading[each])})
        if not meanings:
            problem = f"is not a whole date{f' ({order})' if order else ''}"
            if re.fullmatch(r"\d{5}([.,]\d+)?", cells[where]):
                problem += ", but perhaps a spreadsheet's number for one, in a column that is not formatted as dates"
            raise BadFile(table, f'{where}: "{cells[where]}" {problem}; write dates as YYYY-MM-DD, or leave blank')
        if len(meanings) > 1:
            raise Question(f'{table}: {where}: "{cells[where]}" could be {" or ".join(meanings)}.', "dates", orders)
        dates[where] = meanings[0]
    return dates


def any_date(cell: str) -> str:
    """In whichever order it can be read. Raises ValueError."""
    if not (meaning := next(filter(None, (_read(cell, order) for order in _LAYOUTS)), None)):
        raise ValueError(cell)
    return meaning


def time_of_day(cell: str) -> time:
    """Such as 13:05, 1:05 PM, 13h05, 13.05.00 or 1305. Raises ValueError."""
    text = re.sub(
        r"^(\d\d?)[.:]?(\d\d)(?:[.:]?(\d\d))?(?![\d:])", lambda at: f"{at[1]}:{at[2]}:{at[3] or '00'}", _plain(cell)
    )
    if re.match(r"0[.,]\d\d\d", cell) or not (clock := _CLOCK.search(re.sub(r"^(\d\d?) ?(?=[ap])", r"\1:00", text))):
        raise ValueError(cell)
    return _time(clock)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def _read(text: str, order: str) -> str | None:
    """Keeps the time as written, whatever its zone. Midnight is how spreadsheets spell a plain date."""
    text = re.sub(r"^(\d{8})[t_ ]?(\d\d)(\d\d)(\d\d)", r"\1 \2:\3:\4", _plain(text))
    clock = _CLOCK.search(text)
    if day := _day(_CLOCK.sub("", text), order):
        with suppress(ValueError):
            moment = _time(clock) if clock else time.min
            return (day if moment == time.min else datetime.combine(day, moment)).isoformat()
    return None


@lru_cache(4096)
def _day(text: str, order: str) -> date | None:
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", _WEEKDAY_OR_ORDINAL.sub("", text))
    words = " ".join(word if word.isdigit() else word[:3] for word in re.findall(r"\d+|[^\W\d]+", text))
    for layout in _LAYOUTS[order]:
        with suppress(ValueError):
            return datetime.strptime(words, layout).date()
    return None


def _time(clock: re.Match[str]) -> time:
    hour = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
    return time(hour, int(clock[2]), int(clock[3] or 0))
