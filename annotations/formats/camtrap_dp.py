"""A Camera Trap Data Package 1.0: deployments, media, and one observation for each animal in each photo."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime, tzinfo
from typing import Any

from annotations.formats.animal_table import degrees
from annotations.formats.choices import ROUNDED
from annotations.formats.csv_sheet import as_sheet
from annotations.formats.encounters import encounters
from annotations.formats.leaving_photos import LeavingPhoto, keep_with_photos, leaving_photos, photo_files
from annotations.formats.selection import DECIMALS, ROUNDING_METRES, Files, Selection, has_time, moment
from annotations.formats.stations import Station, keep_at_stations
from annotations.formats.time_zones import time_zone
from annotations.formats.vocabulary import species_names, standard_sex
from reid_core.catalog.api import author_or_login
from reid_core.catalog.queries import Animal

TITLE = "Camtrap DP"
STANDARD = "https://raw.githubusercontent.com/tdwg/camtrap-dp/1.0"
COLUMNS = {
    "deployments": """deploymentID locationID locationName latitude longitude coordinateUncertainty deploymentStart
        deploymentEnd setupBy cameraID cameraModel cameraDelay cameraHeight cameraDepth cameraTilt cameraHeading
        detectionDistance timestampIssues baitUse featureType habitat deploymentGroups deploymentTags
        deploymentComments""",
    "media": """mediaID deploymentID captureMethod timestamp filePath filePublic fileName fileMediatype exifData
        favorite mediaComments""",
    "observations": """observationID deploymentID mediaID eventID eventStart eventEnd observationLevel observationType
        cameraSetupType scientificName count lifeStage sex behavior individualID individualPositionRadius
        individualPositionAngle individualSpeed bboxX bboxY bboxWidth bboxHeight classificationMethod classifiedBy
        classificationTimestamp classificationProbability observationTags observationComments""",
}
_READ_AS_MISSING = ("NA", "NaN", "nan")


def camtrap_files(selection: Selection) -> Files:
    selection.require_coordinates(TITLE)
    zone = time_zone(selection.choices.time_zone, TITLE)
    selection.keep_dated()
    stations = keep_at_stations(selection)
    keep_with_photos(selection)
    selection.require_any()
    species, photos = species_names(selection, TITLE), leaving_photos(selection)
    deployments: dict[Station, list[Animal]] = defaultdict(list)
    for photo in photos:
        deployments[stations[photo.animals[0].id]] += photo.animals
    selection.notes.append(
        "A deployment runs from its first photo to its last, and the project is described as opportunistic and"
        " triggered by activity. Correct these, and the contributors, before you publish or estimate effort."
    )
    if any(animal.individual in _READ_AS_MISSING for animal in selection.animals):
        selection.notes.append(f"{TITLE} readers take the names NA and NaN for none, so these are also in the tags.")
    package = _package(selection, deployments, sorted(set(species.values())))
    files: Files = {
        "datapackage.json": [json.dumps(package, ensure_ascii=False, indent=2).encode()],
        "deployments.csv": _table("deployments", (_deployment(selection, *each, zone) for each in deployments.items())),
        "media.csv": _table("media", (_medium(photo, stations[photo.animals[0].id], zone) for photo in photos)),
        "observations.csv": _table("observations", _observations(selection, photos, stations, species, zone)),
    }
    return files | photo_files(selection, {f"media/{photo.name}": photo for photo in photos})


def _table(name: str, rows: Iterable[Mapping[str, str]]) -> Iterator[bytes]:
    blank = dict.fromkeys(COLUMNS[name].split(), "")
    yield as_sheet([blank, *({**blank, **row}.values() for row in rows)], "utf-8")


def _timestamp(when: datetime, zone: tzinfo) -> str:
    return when.replace(tzinfo=zone).isoformat(timespec="seconds")


def _deployment(selection: Selection, station: Station, animals: list[Animal], zone: tzinfo) -> dict[str, str]:
    moments = [moment(animal) for animal in animals]
    return {
        "deploymentID": station.id,
        "locationID": station.id,
        "locationName": station.place,
        "latitude": degrees(station.position[0]),
        "longitude": degrees(station.position[1]),
        "coordinateUncertainty": str(ROUNDING_METRES) if selection.choices.locations == ROUNDED else "",
        "deploymentStart": _timestamp(min(moments), zone),
        "deploymentEnd": _timestamp(max(moments), zone),
        "timestampIssues": "" if all(map(has_time, animals)) else "true",
        "deploymentComments": "Start and end are those of the first and last photo.",
    }


def _medium(photo: LeavingPhoto, station: Station, zone: tzinfo) -> dict[str, str]:
    first = photo.animals[0]
    return {
        "mediaID": f"m{photo.id}",
        "deploymentID": station.id,
        "timestamp": _timestamp(moment(first), zone),
        "filePath": f"media/{photo.name}",
        "filePublic": "false",
        "fileName": photo.name,
        "fileMediatype": "image/png" if photo.name.endswith(".png") else "image/jpeg",
        "mediaComments": "" if has_time(first) else "The time of day is not known.",
    }


def _observations(
    selection: Selection,
    photos: list[LeavingPhoto],
    stations: dict[int, Station],
    species: dict[str | None, str],
    zone: tzinfo,
) -> Iterator[dict[str, str]]:
    events = {animal.id: encounter.event for encounter in encounters(selection) for animal in encounter.animals}
    for photo in photos:
        width, height = selection.photo_sizes[photo.id]
        for animal in photo.animals:
            box, when = animal.box, _timestamp(moment(animal), zone)
            yield {
                "observationID": f"o{animal.id}",
                "deploymentID": stations[photo.animals[0].id].id,
                "mediaID": f"m{photo.id}",
                "eventID": events[animal.id],
                "eventStart": when,
                "eventEnd": when,
                "observationLevel": "media",
                "observationType": "animal",
                "scientificName": species[animal.species],
                "count": "1",
                "sex": standard_sex(animal),
                "individualID": animal.individual or "",
                "bboxX": f"{box.x / width:.6f}",
                "bboxY": f"{box.y / height:.6f}",
                "bboxWidth": f"{box.width / width:.6f}",
                "bboxHeight": f"{box.height / height:.6f}",
                "observationTags": _tags(animal, selection.text(animal.encounter), events[animal.id]),
                "observationComments": selection.text(animal.notes),
            }


def _tags(animal: Animal, encounter: str, event: str) -> str:
    """What the standard's own columns cannot hold."""
    tags = {"side": animal.side, "quality": animal.quality, "distinctiveness": animal.distinctiveness}
    if encounter != event and "|" not in encounter:
        tags["encounter"] = encounter
    if animal.individual in _READ_AS_MISSING:
        tags["individual"] = animal.individual
    return "|".join(f"{key}:{value}".replace("|", "/") for key, value in tags.items() if value)


def _package(selection: Selection, stations: Iterable[Station], species: list[str]) -> dict[str, Any]:
    days = [moment(animal).date() for animal in selection.animals]
    (south, north), (west, east) = (
        (min(each), max(each)) for each in zip(*(station.position for station in stations), strict=True)
    )
    corners = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    return {
        "profile": f"{STANDARD}/camtrap-dp-profile.json",
        "created": _timestamp(datetime.now(UTC), UTC),
        "contributors": [{"title": author_or_login(None), "role": "contributor"}],
        "sources": [{"title": "Resight"}],
        "project": {
            "title": selection.catalog.folder.name,
            "samplingDesign": "opportunistic",
            "captureMethod": ["activityDetection"],
            "individualAnimals": True,
            "observationLevel": ["media"],
        },
        **({"coordinatePrecision": 10**-DECIMALS} if selection.choices.locations == ROUNDED else {}),
        "spatial": {"type": "Polygon", "bbox": [west, south, east, north], "coordinates": [corners]},
        "temporal": {"start": min(days).isoformat(), "end": max(days).isoformat()},
        "taxonomic": [{"scientificName": name} for name in species],
        "resources": [
            {
                "name": name,
                "path": f"{name}.csv",
                "profile": "tabular-data-resource",
                "format": "csv",
                "mediatype": "text/csv",
                "encoding": "utf-8",
                "schema": f"{STANDARD}/{name}-table-schema.json",
            }
            for name in COLUMNS
        ],
    }
