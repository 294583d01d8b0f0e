"""A catalog's figures. They count encounters, so a burst of frames is one sighting."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from reid_core.catalog.queries import ENCOUNTER, LIVE
from reid_core.catalog.record import Record
from reid_core.catalog.remembering import per_revision
from reid_core.catalog.sightings import moment

PERIODS = {"day": 1, "week": 7, "month": 30, "year": 365}  # about as many days
MOST_PERIODS = 120  # for one to be chosen by itself
FLANKS = "both", "left", "right", "unknown"


class Discovery(NamedTuple):
    """At the end of a day with an encounter."""

    day: date
    encounters: int
    individuals: int


class Period(NamedTuple):
    start: date
    encounters: int
    individuals: int
    new: int  # individuals first seen in it


@dataclass(frozen=True)
class Summary:
    individuals: int
    encounters: int
    seen_once: int
    dated: list[tuple[date, int]]  # each dated encounter's day and individual, in order

    @property
    def undated(self) -> int:
        return self.encounters - len(self.dated)

    @property
    def fitting_period(self) -> str:
        days = (self.dated[-1][0] - self.dated[0][0]).days if self.dated else 0
        return next((name for name, length in PERIODS.items() if days <= length * MOST_PERIODS), "year")

    def discovery(self) -> list[Discovery]:
        known, curve = set(), {}
        for encounters, (day, individual) in enumerate(self.dated, 1):
            known.add(individual)
            curve[day] = encounters, len(known)
        return [Discovery(day, *counts) for day, counts in curve.items()]

    def over_time(self, period: str) -> list[Period]:
        """Only the periods with an encounter. Weeks start on Monday."""
        starts = {day: _start(day, period) for day in {day for day, _ in self.dated}}
        seen, first = defaultdict(list), dict[int, date]()
        for day, individual in self.dated:
            seen[starts[day]].append(individual)
            first.setdefault(individual, starts[day])
        new = Counter(first.values())
        return [Period(start, len(each), len(set(each)), new[start]) for start, each in seen.items()]


@per_revision
def summarise(record: Record) -> Summary:
    sql = f"SELECT individual_id, min(date) FROM {LIVE} WHERE +individual_id IS NOT NULL GROUP BY 1, {ENCOUNTER}"
    rows = record.rows(sql)
    counts = Counter(individual for individual, _ in rows)
    dated = sorted((moment(when).date(), individual) for individual, when in rows if when)
    return Summary(len(counts), len(rows), sum(count == 1 for count in counts.values()), dated)


@per_revision
def known_flanks(record: Record) -> dict[int, str]:
    """One of FLANKS for each individual's id."""
    rows = record.rows(
        f"""SELECT individual_id, max(side IS 'left'), max(side IS 'right') FROM {LIVE}
        WHERE individual_id IS NOT NULL GROUP BY 1"""
    )
    return {each: FLANKS[2 * (not left) + (not right)] for each, left, right in rows}


def _start(day: date, period: str) -> date:
    if period == "week":
        return day - timedelta(days=day.weekday())
    return {"day": day, "month": day.replace(day=1), "year": day.replace(month=1, day=1)}[period]
