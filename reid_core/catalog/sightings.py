"""When, where and with whom one individual was seen."""

import json
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from reid_core.catalog.queries import ENCOUNTER, LIVE
from reid_core.catalog.record import Record
from reid_core.names import natural_order

TOGETHER, NEAR_KM = timedelta(minutes=30), 0.2
KM_PER_DEGREE = 111.2

Location = tuple[float, float]  # latitude, longitude


@dataclass(frozen=True)
class Sighting:
    """One encounter, as its earliest photos have it."""

    date: datetime | None
    place: str | None
    location: Location | None
    photos: int
    sides: tuple[str, ...]


class Companion(NamedTuple):
    individual_id: int
    name: str
    encounters: int  # of the individual's, in which this one was there
    same_photo: int  # of those, how many have both in one photo


class _Seen(NamedTuple):
    individual_id: int
    name: str
    encounter: str
    photo_id: int
    date: datetime | None
    timed: bool  # the date has a time of day
    place: str | None
    side: str | None
    location: Location | None


def moment(date: str) -> datetime:
    """On the camera's clock, whatever offset is written after it."""
    return datetime.fromisoformat(date).replace(tzinfo=None)


def sightings(record: Record, individual_id: int) -> list[Sighting]:
    """The earliest first, and those without a date last."""
    encounters = defaultdict(list)
    for each in sorted(_seen(record, "individual_id = ?", individual_id), key=lambda each: each.date or datetime.max):
        encounters[each.encounter].append(each)
    return [
        Sighting(
            seen[0].date,
            next((each.place for each in seen if each.place), None),
            next((each.location for each in seen if each.location), None),
            len({each.photo_id for each in seen}),
            tuple(sorted({each.side for each in seen if each.side})),
        )
        for seen in encounters.values()
    ]


def companions(record: Record, individual_id: int) -> list[Companion]:
    """Those in the same photo, or at the same place within TOGETHER. The most often met come first."""
    own = _seen(record, "individual_id = ?", individual_id)
    by_photo, by_day = defaultdict(set), defaultdict(list)
    for each in own:
        by_photo[each.photo_id].add(each.encounter)
        if each.date:
            for day in {(each.date + shift).date() for shift in (-TOGETHER, TOGETHER)}:
                by_day[day].append(each)
    where = """individual_id != ? AND (photo_id IN (SELECT value FROM json_each(?))
        OR substr(date, 1, 10) IN (SELECT value FROM json_each(?)))"""
    met: defaultdict[tuple[int, str], set[str]] = defaultdict(set)
    pictured: defaultdict[int, set[str]] = defaultdict(set)
    for other in _seen(record, where, individual_id, json.dumps(list(by_photo)), json.dumps(list(map(str, by_day)))):
        that_day = by_day.get(other.date.date(), []) if other.date else []
        pictured[other.individual_id] |= by_photo.get(other.photo_id, set())
        met[other.individual_id, other.name] |= pictured[other.individual_id] | {
            each.encounter for each in that_day if _same_time(each, other) and _same_place(each, other)
        }
    found = [Companion(*who, len(shared), len(pictured[who[0]])) for who, shared in met.items() if shared]
    return sorted(found, key=lambda each: (-each.encounters, natural_order(each.name)))


def offset_km(origin: Location, point: Location) -> tuple[float, float]:
    """East and north, on a flat earth, which will do for an animal's range."""
    degrees_east = (point[1] - origin[1] + 180) % 360 - 180
    return degrees_east * math.cos(math.radians(origin[0])) * KM_PER_DEGREE, (point[0] - origin[0]) * KM_PER_DEGREE


def track(seen: Sequence[Sighting]) -> list[tuple[Sighting, float, float]]:
    """Those with coordinates, each with its kilometres east and north of the first."""
    located = [(each, each.location) for each in seen if each.location]
    return [(each, *offset_km(located[0][1], location)) for each, location in located]


def _seen(record: Record, where: str, *parameters: object) -> list[_Seen]:
    rows = record.rows(
        f"""SELECT individual_id, name, {ENCOUNTER}, photo_id, date, place, side, latitude, longitude
        FROM {LIVE} AS animals CROSS JOIN photos ON photos.id = photo_id
        CROSS JOIN individuals ON individuals.id = individual_id WHERE {where} ORDER BY animals.id""",
        *parameters,
    )
    return [
        _Seen(who, name, encounter, photo_id, date and moment(date), len(date or "") > 10, place, side, location)
        for who, name, encounter, photo_id, date, place, side, latitude, longitude in rows
        for location in [None if latitude is None else (latitude, longitude)]
    ]


def _same_time(one: _Seen, other: _Seen) -> bool:
    assert one.date and other.date
    return abs(one.date - other.date) <= TOGETHER if one.timed and other.timed else one.date.date() == other.date.date()


def _same_place(one: _Seen, other: _Seen) -> bool:
    if one.location and other.location:
        return math.hypot(*offset_km(one.location, other.location)) <= NEAR_KM
    return bool(one.place and other.place and one.place.casefold() == other.place.casefold())
