"""The sampling occasions of a capture history: calendar periods, or a table of date ranges."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path

from annotations.formats.choices import OCCASIONS
from annotations.formats.date_ranges import DateRange, read_date_ranges
from annotations.formats.selection import Selection, moment
from reid_core.errors import ResightError
from reid_core.wording import counted

MOST_OCCASIONS = 5000


@dataclass(frozen=True)
class Occasions:
    ranges: list[DateRange]
    period: str | None  # one of OCCASIONS, or None for a table

    def numbers(self, selection: Selection) -> dict[int, int]:
        """By animal id, from 0. Those outside every occasion have none."""
        starts, numbers = [each.start for each in self.ranges], {}
        for animal in selection.animals:
            at = bisect_right(starts, day := moment(animal).date()) - 1
            if at >= 0 and day <= self.ranges[at].end:
                numbers[animal.id] = at
        return numbers

    def in_words(self) -> str:
        if self.period:
            span = f"from {self.ranges[0].start} to {self.ranges[-1].end}"
            return f"{counted(len(self.ranges), 'occasion')}, one for each {self.period} {span}."
        each = "; ".join(f"{number} is {each.in_words()}" for number, each in enumerate(self.ranges, 1))
        middles = [(each.start.toordinal() + each.end.toordinal()) / 2 for each in self.ranges]
        gaps = ", ".join(f"{later - earlier:g}" for earlier, later in pairwise(middles))
        intervals = f" Days between their middles, for time intervals: {gaps}." if gaps else ""
        return f"{counted(len(self.ranges), 'occasion')}: {each}.{intervals}"


def keep_in_ranges(selection: Selection) -> Occasions | None:
    """Leaves out the undated, and with a table those outside its ranges. Without one, returns None."""
    selection.keep_dated()
    if (chosen := selection.choices.occasion) in OCCASIONS:
        return None
    if not (path := Path(chosen).expanduser()).is_file():
        raise ResightError(f"An occasion is {', '.join(OCCASIONS)} or a table of date ranges; there is no file {path}.")
    occasions = Occasions(read_date_ranges(path, selection.choices.dates), None)
    numbers = occasions.numbers(selection)
    selection.keep(lambda animal: animal.id in numbers, "outside every occasion")
    return occasions


def calendar_occasions(selection: Selection) -> Occasions:
    """Every period from the first animal's to the last one's, whether or not anyone was seen in it."""
    period = str(selection.choices.occasion)
    ranges: list[DateRange] = []
    first, last = min(selection.animals, key=moment), max(selection.animals, key=moment)
    day, last_day = moment(first).date(), moment(last).date()
    while len(ranges) < MOST_OCCASIONS and last_day.year < date.max.year:
        ranges.append(_period_of(day, period))
        if ranges[-1].end >= last_day:
            return Occasions(ranges, period)
        day = ranges[-1].end + timedelta(1)
    raise ResightError(
        f"From {first.date} ({first.file}) to {last.date} ({last.file}) there are more than {MOST_OCCASIONS:,}"
        f" {period}s. Choose longer occasions or a table of date ranges, or correct a wrong date."
    )


def _period_of(day: date, period: str) -> DateRange:
    if period == "day":
        return DateRange(day, day)
    if period == "week":
        return DateRange(monday := day - timedelta(day.weekday()), monday + timedelta(6))
    if period == "month":
        following = (day.replace(day=1) + timedelta(31)).replace(day=1)
        return DateRange(day.replace(day=1), following - timedelta(1))
    return DateRange(date(day.year, 1, 1), date(day.year, 12, 31))
