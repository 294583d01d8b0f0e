"""The zone of the cameras' clocks, which photos do not record."""

import re
from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from reid_core.errors import ResightError

_OFFSET = re.compile(r"(?:UTC|GMT)? ?([-+−])(0?\d|1[0-4])(?::?([0-5]\d))?", re.IGNORECASE)  # noqa: RUF001
_EXAMPLES = "as in --time-zone UTC+3, or Europe/Oslo for clocks that follow summer time"


def time_zone(text: str | None, format_title: str) -> tzinfo:
    if not (text := (text or "").strip()):
        raise ResightError(f"{format_title} needs the time zone that the cameras were set to. Give it, {_EXAMPLES}.")
    if offset := _OFFSET.fullmatch(text):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(size if offset[1] == "+" else -size)
    try:
        return ZoneInfo("UTC" if text.upper() in ("UTC", "Z") else text)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise ResightError(f"There is no time zone {text!r}. Write it {_EXAMPLES}.") from error
