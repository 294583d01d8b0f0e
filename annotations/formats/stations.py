"""The fixed points where animals were photographed, for formats that think in detectors or deployments."""

import math
from collections import defaultdict
from dataclasses import dataclass
from statistics import median_low

from annotations.formats.positions import Position
from annotations.formats.selection import Selection
from reid_core.catalog.queries import Animal
from reid_core.catalog.sightings import NEAR_KM, offset_km

SAME_POINT_DECIMALS = 4  # about 11 m


@dataclass(frozen=True, eq=False)
class Station:
    id: str
    place: str  # empty unless places may leave
    position: Position  # as it may leave


def keep_at_stations(selection: Selection) -> dict[int, Station]:
    """By animal id, for the whole catalog, so that a filter moves no station. Animals at none are left out."""
    positions = selection.exact_positions
    by_place: dict[str | None, list[Animal]] = defaultdict(list)
    for animal in selection.recorded:
        by_place[animal.place].append(animal)
    groups: list[list[Animal]] = []
    for place, animals in by_place.items():
        located = [animal for animal in animals if animal.photo_id in positions]
        # A place whose photos lie far apart is an area, not one point with GPS noise.
        if place and located and _width([positions[animal.photo_id] for animal in located]) <= NEAR_KM:
            groups.append(animals)
            continue
        by_point = defaultdict(list)
        for animal in located:
            by_point[tuple(round(each, SAME_POINT_DECIMALS) for each in positions[animal.photo_id])].append(animal)
        groups += by_point.values()
    stations: dict[int, Station] = {}
    for number, animals in enumerate(groups, 1):
        points = (positions[animal.photo_id] for animal in animals if animal.photo_id in positions)
        latitude, longitude = map(median_low, zip(*points, strict=True))
        station = Station(f"S{number}", selection.place(animals[0]), selection.shown((latitude, longitude)))
        stations |= dict.fromkeys((animal.id for animal in animals), station)
    selection.keep(lambda animal: animal.id in stations, "no coordinates")
    return stations


def _width(points: list[Position]) -> float:
    """In kilometres."""
    offsets = (offset_km(points[0], point) for point in set(points))
    return math.hypot(*(max(each) - min(each) for each in zip(*offsets, strict=True)))
