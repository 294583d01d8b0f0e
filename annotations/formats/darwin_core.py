"""A Darwin Core Archive with one occurrence for each encounter."""

from datetime import date
from xml.sax.saxutils import escape

from annotations.formats.animal_table import degrees
from annotations.formats.choices import ROUNDED
from annotations.formats.csv_sheet import as_sheet
from annotations.formats.encounters import Encounter, distinct, encounters
from annotations.formats.selection import DECIMALS, ROUNDING_METRES, Files, Selection, has_time, moment
from annotations.formats.time_zones import time_zone
from annotations.formats.vocabulary import species_names, standard_sex
from reid_core.catalog.api import author_or_login
from reid_core.catalog.queries import Animal

TITLE = "Darwin Core"
_XML = '<?xml version="1.0" encoding="UTF-8"?>'


def darwin_core_files(selection: Selection) -> Files:
    selection.require_any()
    species, uid = species_names(selection, TITLE), selection.catalog.record.value("SELECT uid FROM settings")
    zone = time_zone(selection.choices.time_zone, TITLE) if selection.choices.time_zone else None

    def event_date(animal: Animal) -> str:
        """Without a zone, ISO 8601 means local time, which is what a camera records."""
        if not has_time(animal):
            return moment(animal).date().isoformat() if animal.date else ""
        return moment(animal).replace(tzinfo=zone).isoformat(timespec="seconds")

    rows = [
        {
            "occurrenceID": f"{uid}:{min(animal.id for animal in encounter.animals)}",
            "basisOfRecord": "MachineObservation",
            "occurrenceStatus": "present",
            "kingdom": "Animalia",
            "scientificName": species[(first := encounter.animals[0]).species],
            "individualCount": "1",
            "organismID": first.individual or "",
            "sex": standard_sex(first),
            "eventID": encounter.event,
            "eventDate": event_date(first),
            "occurrenceRemarks": selection.text("; ".join(distinct(encounter.animals, "notes"))),
            **_location(selection, encounter),
        }
        for encounter in encounters(selection)
    ]
    selection.notes.append(f"There is one occurrence for each encounter: {len(rows):,} in all.")
    if selection.suffix != ".csv":
        selection.notes.append("Add a licence, a contact and a description to eml.xml before you publish.")
    return {
        "occurrence.csv": [as_sheet([rows[0], *(row.values() for row in rows)])],
        "meta.xml": [_descriptor(list(rows[0])).encode()],
        "eml.xml": [_metadata(selection.catalog.folder.name, uid).encode()],
    }


def _location(selection: Selection, encounter: Encounter) -> dict[str, str]:
    choices, terms = selection.choices, {}
    if choices.keeps_typed_locations:
        terms["locality"] = next(filter(None, map(selection.place, encounter.animals)), "")
    if not choices.gives_coordinates:
        return terms | {"informationWithheld": "Any coordinates are withheld to protect the animals."}
    position = next(filter(None, map(selection.position, encounter.animals)), None)
    latitude, longitude = map(degrees, position) if position else ("", "")
    point = {"decimalLatitude": latitude, "decimalLongitude": longitude, "geodeticDatum": "EPSG:4326"}
    if choices.locations == ROUNDED:
        point |= {
            "coordinatePrecision": degrees(10**-DECIMALS),
            "coordinateUncertaintyInMeters": str(ROUNDING_METRES),
            "dataGeneralizations": f"Coordinates are rounded to {degrees(10**-DECIMALS)} degree.",
        }
    return terms | (point if position else dict.fromkeys(point, ""))


def _descriptor(terms: list[str]) -> str:
    fields = "\n".join(
        f'    <field index="{at}" term="http://rs.tdwg.org/dwc/terms/{term}"/>' for at, term in enumerate(terms)
    )
    return f"""{_XML}
<archive xmlns="http://rs.tdwg.org/dwc/text/" metadata="eml.xml">
  <core rowType="http://rs.tdwg.org/dwc/terms/Occurrence" encoding="UTF-8" ignoreHeaderLines="1"
      fieldsTerminatedBy="," fieldsEnclosedBy="&quot;" linesTerminatedBy="\\r\\n">
    <files><location>occurrence.csv</location></files>
    <id index="0"/>
{fields}
  </core>
</archive>
"""


def _metadata(title: str, uid: str) -> str:
    person = f"<individualName><surName>{escape(author_or_login(None))}</surName></individualName>"
    return f"""{_XML}
<eml:eml xmlns:eml="eml://ecoinformatics.org/eml-2.1.1" packageId="{uid}" system="Resight">
  <dataset>
    <title>{escape(title)}</title>
    <creator>{person}</creator>
    <pubDate>{date.today()}</pubDate>
    <abstract><para>Sightings of animals that were told apart in photos.</para></abstract>
    <contact>{person}</contact>
  </dataset>
</eml:eml>
"""
