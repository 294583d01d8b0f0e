"""Brings photos into a catalog. Each photo is its own transaction, so an import that is cut short can be run again."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from reid_core.catalog import edits, queries
from reid_core.catalog.masks import mask_key
from reid_core.catalog.record import Action, Record
from reid_core.catalog.store import Store, feature_shelves
from reid_core.errors import BadFile, ResightError
from reid_core.geometry import Region
from reid_core.media.photo import Photo
from reid_core.methods import Description, describe
from reid_core.names import tidy_name
from reid_core.parallel import in_parallel
from reid_core.progress import Progress
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.finder import fetch_models, find_animals
from reid_core.sources import Entry

SEVERAL_ANIMALS = "The photo holds several animals; its name went to the most prominent one."
WRITE_EVERY = 64  # animals


@dataclass
class ImportReport:
    photos: int = 0  # added
    animals: int = 0
    already_there: int = 0
    no_animal: list[str] = field(default_factory=list)  # kept, with their labels, until someone marks the animal
    flagged: list[str] = field(default_factory=list)  # several animals and one name
    failures: list[BadFile] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class _Read:
    entry: Entry
    photo: Photo
    animals: list[tuple[Region, Description]]


def import_entries(
    store: Store, entries: Sequence[Entry], source: str, crops: bool, author: str, progress: Progress
) -> ImportReport:
    settings, report = store.record.settings, ImportReport()
    wanted = [entry for entry in entries if entry.role in (None, "gallery")]
    if entries and not wanted:
        raise ResightError(f"{source}: it has a role column, but no row has the role `gallery`.")
    fetch_models(settings, crops, progress)

    def read(entry: Entry) -> _Read | BadFile:
        try:
            photo = entry.load()
            _check_name(entry)
            known = _has_had_animals(store.record, photo)
            chips = [] if known else find_animals(Frame(photo), settings, crops)
        except BadFile as error:
            return error
        store.originals.keep(photo)
        return _Read(entry, photo, [(chip.region, describe(chip, settings)) for chip in chips])

    action = Action(store.record, f"Imported {source}", author)
    unwritten: dict[str, Description] = {}
    for result in in_parallel(read, wanted, "Reading photos", progress):
        if isinstance(result, BadFile):
            report.failures.append(result)
            continue
        with action.step():
            _record(action, result, report)
        unwritten |= {mask_key(result.photo.digest, region): features for region, features in result.animals}
        if len(unwritten) >= WRITE_EVERY:
            store.write(feature_shelves(settings), unwritten)
            unwritten = {}
    store.write(feature_shelves(settings), unwritten)
    return report


def _has_had_animals(record: Record, photo: Photo) -> bool:
    """Deleted ones count: a person said that they are none, and importing the photo again does not overrule that."""
    sql = "SELECT 1 FROM animals JOIN photos ON photos.id = photo_id WHERE digest = ? AND NOT photos.deleted"
    return bool(record.value(sql, photo.digest))


def _check_name(entry: Entry) -> None:
    try:
        entry.file.encode()
        tidy_name(entry.individual or "unnamed")
    except UnicodeEncodeError as error:
        raise BadFile(entry.file, "its name or its folder's is not UTF-8; rename it") from error
    except ResightError as error:
        raise BadFile(entry.file, str(error)) from error


def _record(action: Action, read: _Read, report: ImportReport) -> None:
    entry, record = read.entry, action.record
    given = {name: getattr(entry, name) for name in ("individual", "side", "species", "encounter", "date")}
    given |= {"extra": dict(entry.extra)}
    labels: dict[str, Any] = {name: value for name, value in given.items() if value}
    is_new = not queries.photos(record, "digest = ?", read.photo.digest)
    emptied = _has_had_animals(record, read.photo)
    photo_id = edits.add_photo(action, read.photo)
    report.photos += is_new
    if present := queries.animals(record, "photo_id = ?", photo_id):
        _complete(action, present, entry, labels, report)
    elif emptied:
        report.already_there += 1
    elif not read.animals:
        if labels:
            action.update("photos", photo_id, waiting_labels=json.dumps(labels))
        report.no_animal.append(entry.file)
    else:
        first, *others = [edits.add_animal(action, photo_id, region) for region, _ in read.animals]
        edits.set_labels(action, first, labels)
        for other in others:
            edits.set_labels(action, other, {name: labels[name] for name in ("date", "encounter") if name in labels})
        if others and entry.individual:
            action.update("animals", first, flag=SEVERAL_ANIMALS)
            report.flagged.append(entry.file)
        report.animals += len(read.animals)


def _complete(
    action: Action, present: list[queries.Animal], entry: Entry, labels: dict[str, Any], report: ImportReport
) -> None:
    """The same bytes again fill in what is blank, and overwrite nothing."""
    individual = queries.individual_called(action.record, entry.individual) if entry.individual else None
    same = [animal for animal in present if individual and animal.individual_id == individual]
    names = [animal.individual for animal in present if animal.individual]
    if entry.individual and names and not same:
        cause = f"the same photo is already named {names[0]} (as {present[0].file}), not {entry.individual}"
        report.failures.append(BadFile(entry.file, cause))
        return
    animal = (same or present)[0]
    # A label that was cleared, and "can't tell", are decisions too.
    sql = "SELECT field FROM changes WHERE table_name = 'animals' AND row_id = ?"
    decided = {field.removesuffix("_id") for (field,) in action.record.rows(sql, animal.id)}
    decided |= {"individual"} if animal.unsure else set()
    blanks = {name: value for name, value in labels.items() if not getattr(animal, name) and name not in decided}
    edits.set_labels(action, animal.id, blanks)
    if "individual" in blanks and len(present) > 1:
        action.update("animals", animal.id, flag=SEVERAL_ANIMALS)
        report.flagged.append(entry.file)
    report.already_there += 1
