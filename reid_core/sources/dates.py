"""A table's column of dates, however it is spelled, to ISO. Nothing is guessed."""

import re
from contextlib import suppress
from datetime import date, datetime, time

from reid_core.errors import BadFile
from reid_core.sources.entry import NOT_KNOWN

_CLOCK = re.compile(
    r"(?:t|,? )(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)? ?(?:z|utc|[+-]\d\d(?::?\d\d)?)?$"
)
_WEEKDAY_OR_ORDINAL = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b")
_CERTAIN = ("%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y")
_DAY_FIRST = (*_CERTAIN, "%d %m %Y", "%d %m %y")
_MONTH_FIRST = (*_CERTAIN, "%m %d %Y", "%m %d %y")


def iso_dates(cells: dict[int, str], table: str) -> dict[int, str]:
    """Cells by line number to ISO dates by line number. Lines without a date are left out."""
    readings = {
        line: (_read(text, _DAY_FIRST), _read(text, _MONTH_FIRST))
        for line, text in cells.items()
        if text.lower() not in NOT_KNOWN
    }
    # An order is ruled out by any date that only the other order can read.
    orders = [order for order in (0, 1) if all(pair[order] for pair in readings.values() if any(pair))] or [0, 1]
    dates = {}
    for line, pair in readings.items():
        meanings = sorted({meaning for order in orders if (meaning := pair[order])})
        if len(meanings) != 1:
            problem = f"could be {' or '.join(meanings)}" if meanings else "is not a whole date"
            raise BadFile(table, f'line {line}: "{cells[line]}" {problem}; write dates as YYYY-MM-DD, or leave blank')
        dates[line] = meanings[0]
    return dates


def _read(text: str, layouts: tuple[str, ...]) -> str | None:
    text = " ".join(text.lower().split())
    clock = _CLOCK.search(text)
    day = _WEEKDAY_OR_ORDINAL.sub("", _CLOCK.sub("", text))
    day = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", day)
    words = " ".join(word if word.isdigit() else word[:3] for word in re.findall(r"\d+|[^\W\d]+", day))
    for layout in layouts:
        with suppress(ValueError):
            return _iso(datetime.strptime(words, layout).date(), clock)
    return None


def _iso(day: date, clock: re.Match[str] | None) -> str:
    """Keeps the time as written, whatever its zone. Midnight is how spreadsheets spell a plain date."""
    if clock is None:
        return day.isoformat()
    hour = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
    moment = time(hour, int(clock[2]), int(clock[3] or 0))
    return (day if moment == time.min else datetime.combine(day, moment)).isoformat()
