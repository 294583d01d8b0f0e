"""A Wildbook bulk import: a workbook with one row for each encounter, and one folder of photos."""

from collections.abc import Iterator
from itertools import groupby

from annotations.formats.encounters import Encounter, day_of, distinct, encounters
from annotations.formats.leaving_photos import keep_with_photos, leaving_photos, photo_files
from annotations.formats.selection import Files, Selection, has_time, moment
from annotations.formats.vocabulary import species_names, standard_sex
from annotations.formats.workbook import Cell, as_workbook
from reid_core.catalog.queries import Animal
from reid_core.errors import ResightError
from reid_core.wording import counted

MOST_PHOTOS_A_ROW = 20  # each takes five columns
ADVISED_ROWS = 200
_LOCALITY, _LATITUDE = "Encounter.verbatimLocality", "Encounter.decimalLatitude"


def wildbook_files(selection: Selection) -> Files:
    selection.keep_dated()
    keep_with_photos(selection)
    selection.require_any()
    species = {label: _binomial(name) for label, name in species_names(selection, "Wildbook").items()}
    photos = leaving_photos(selection)
    names = {photo.id: photo.name for photo in photos}
    rows = [
        _row(selection, encounter.event, animals, species[animals[0].species], names)
        for encounter in encounters(selection)
        for animals in _in_rows(encounter)
    ]
    if nowhere := sum(not row[_LOCALITY] and _LATITUDE not in row for row in rows):
        selection.notes.append(f"Wildbook wants a location: fill in {_LOCALITY} for {counted(nowhere, 'row')}.")
    if len(rows) > ADVISED_ROWS:
        selection.notes.append(f"Wildbook advises at most {ADVISED_ROWS} rows an upload; this sheet has {len(rows):,}.")
    selection.notes.append("Before you upload, set the iaClass columns to the class that your Wildbook uses.")
    used = dict.fromkeys(column for row in rows for column in row)
    columns = sorted(used, key=lambda column: any(map(str.isdigit, column)))  # the photos' columns come last
    table: list[list[Cell]] = [[*columns], *([row.get(column, "") for column in columns] for row in rows)]
    sheet: Files = {"wildbook.xlsx": [as_workbook({"Encounters": table})]}
    return sheet | photo_files(selection, {f"photos/{photo.name}": photo for photo in photos})


def _binomial(name: str) -> tuple[str, str]:
    genus, _, epithet = name.partition(" ")
    if not epithet:
        raise ResightError(f'Wildbook needs a genus and a species, not "{name}". Give both: --species "Equus quagga".')
    return genus, epithet


def _in_rows(encounter: Encounter) -> Iterator[list[Animal]]:
    """A row has one date."""
    for _, group in groupby(encounter.animals, day_of):
        animals = list(group)
        yield from (animals[at : at + MOST_PHOTOS_A_ROW] for at in range(0, len(animals), MOST_PHOTOS_A_ROW))


def _row(
    selection: Selection, event: str, animals: list[Animal], species: tuple[str, str], names: dict[int, str]
) -> dict[str, Cell]:
    first, when = animals[0], moment(animals[0])
    row: dict[str, Cell] = {
        "MarkedIndividual.individualID": first.individual or "",
        "Encounter.sightingID": event,
        "Encounter.genus": species[0],
        "Encounter.specificEpithet": species[1],
        "Encounter.sex": standard_sex(first),
        "Encounter.year": when.year,
        "Encounter.month": when.month,
        "Encounter.day": when.day,
        "Encounter.hour": when.hour if has_time(first) else "",
        "Encounter.minutes": when.minute if has_time(first) else "",
        _LOCALITY: next(filter(None, map(selection.place, animals)), ""),
        "Encounter.occurrenceRemarks": selection.text("; ".join(distinct(animals, "notes"))),
    }
    if position := next(filter(None, map(selection.position, animals)), None):
        row[_LATITUDE], row["Encounter.decimalLongitude"] = position
    ia_class = "_".join(species).lower().replace(" ", "_")
    for number, animal in enumerate(animals):
        asset = f"Encounter.mediaAsset{number}"
        row[asset] = names[animal.photo_id]
        row[f"Encounter.keyword{number}"] = row[f"{asset}.viewpoint"] = animal.side or ""
        row[f"{asset}.bbox"], row[f"{asset}.iaClass"] = ",".join(map(str, animal.box)), ia_class
    return row
