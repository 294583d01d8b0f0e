"""Captures and proximity detectors for the R package secr, with tables that say what each number stands for."""

from collections.abc import Iterable, Sequence

import numpy as np
import utm

from annotations.formats.animal_table import degrees
from annotations.formats.choices import ROUNDED
from annotations.formats.csv_sheet import as_sheet
from annotations.formats.histories import capture_histories, plain_names
from annotations.formats.selection import Files, Selection
from annotations.formats.stations import Station, keep_at_stations
from annotations.formats.vocabulary import standard_sex
from reid_core.errors import ResightError
from reid_core.wording import counted

WIDEST_DEGREES = 20  # of longitude from the middle, beyond which one UTM zone distorts distances by over 6%


def secr_files(selection: Selection) -> Files:
    selection.require_coordinates("secr")
    stations = keep_at_stations(selection)
    histories = capture_histories(selection)
    names, detectors = plain_names(selection, histories), list(dict.fromkeys(stations.values()))
    metres, zone = _projected(detectors)
    sexes = [standard_sex(animal) or "NA" for animal in histories.individuals]
    detections = sorted({(*cell, stations[animal_id].id) for animal_id, cell in histories.cells.items()})
    captures = (("1", names[who], str(when + 1), where, sexes[who]) for who, when, where in detections)
    traps = ((each.id, f"{x:.1f}", f"{y:.1f}") for each, (x, y) in zip(detectors, metres, strict=True))
    ranges = histories.occasions.ranges
    selection.notes += [
        f'In R: read.capthist("captures.txt", "traps.txt", detector = "proximity", covnames = "sex",'
        f" noccasions = {len(ranges)})",
        f"The traps are the {counted(len(detectors), 'point')} where the catalog has an animal, in metres of UTM zone"
        f" {zone}. Add the cameras that saw none, and each camera's usage, or density is overestimated.",
    ]
    if selection.choices.locations == ROUNDED:
        selection.notes.append("Rounding moves traps by kilometres. Use exact locations to estimate density.")
    occasions = ((str(at), each.name, str(each.start), str(each.end)) for at, each in enumerate(ranges, 1))
    places = ((each.id, each.place, *map(degrees, each.position)) for each in detectors)
    return {
        "captures.txt": [_as_lines("Session ID Occasion Detector sex", captures)],
        "traps.txt": [_as_lines(f"Detector X Y (UTM zone {zone}, WGS 84)", traps)],
        "occasions.csv": [as_sheet([("occasion", "name", "start", "end"), *occasions])],
        "detectors.csv": [as_sheet([("detector", "place", "latitude", "longitude"), *places])],
    }


def _as_lines(heading: str, rows: Iterable[Sequence[str]]) -> bytes:
    return "".join(f"{line}\n" for line in (f"# {heading}", *map(" ".join, rows))).encode()


def _projected(stations: list[Station]) -> tuple[list[tuple[float, float]], str]:
    """All in the zone and hemisphere of the middle one, so that distances hold across a zone's edge or the equator."""
    latitudes, longitudes = np.array([each.position for each in stations]).T
    latitude, longitude = stations[int(np.argsort(longitudes)[len(stations) // 2])].position
    away = np.abs((longitudes - longitude + 180) % 360 - 180)
    if away.max() > WIDEST_DEGREES:
        stray = stations[int(away.argmax())].position
        raise ResightError(f"The point {stray} is too far from the others for one map in metres. Is its GPS wrong?")
    if latitudes.min() < -80 or latitudes.max() > 84:
        raise ResightError("secr needs metres, and UTM gives none beyond 80° south or 84° north.")
    zone, north = utm.latlon_to_zone_number(latitude, longitude), latitude >= 0
    east_of, north_of, *_ = utm.from_latlon(latitudes, longitudes, force_zone_number=zone, force_northern=north)
    return list(zip(east_of, north_of, strict=True)), f"{zone} {'north' if north else 'south'}"
