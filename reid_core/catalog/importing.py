"""Brings photos into a catalog. Each photo is its own transaction, so an import that is cut short can be run again."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from reid_core.catalog import edits, queries
from reid_core.catalog.examining import Case, Described, Examiner, Findings, examine_here
from reid_core.catalog.journal import READING, Journal
from reid_core.catalog.masks import mask_key
from reid_core.catalog.record import Action, Record
from reid_core.catalog.store import Store, feature_shelves
from reid_core.errors import BadFile, ResightError
from reid_core.geometry import Box, Origin
from reid_core.media.photo import Photo
from reid_core.methods import Description
from reid_core.names import tidy_name
from reid_core.progress import Progress
from reid_core.segmentation.finder import fetch_models
from reid_core.sources import Entry
from reid_core.sources.animals import is_one_outline, needs_segmenter
from reid_core.sources.entry import LABELS, PHOTO_LABELS
from reid_core.sources.placing import placed

SEVERAL_ANIMALS = "The photo holds several animals; its name went to the most prominent one."
WRITE_EVERY = 64  # animals
SAME_ANIMAL = 0.3  # the least IoU of a source's box with that of an animal in the record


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
    box: Box | None  # if the entry is about one animal of the photo
    is_new: bool = False  # its animals are not in the record
    animals: list[Described] = field(default_factory=list)


def import_entries(
    store: Store,
    entries: Sequence[Entry],
    source: str,
    crops: bool,
    author: str,
    progress: Progress,
    journal: Journal | None = None,
    examiner: Examiner = examine_here,
) -> ImportReport:
    settings, report = store.record.settings, ImportReport()
    wanted: Sequence[Entry] = [entry for group in _by_photo(entries) for entry in group if entry.is_wanted]
    if entries and not wanted:
        raise ResightError(f"{source}: it has a role column, but no row has the role `gallery`.")
    fetch_models(settings, crops or not any(map(needs_segmenter, wanted)), progress)
    action = Action(store.record, f"Imported {source}", author)
    if journal:
        wanted = journal.begin(action, wanted)
    groups, done = _by_photo(wanted), 0
    unwritten: dict[str, Description] = {}
    if wanted:
        progress(READING, done, len(wanted))
    examined = examiner(partial(_read, store, crops), groups, settings)
    for (results, findings), group in zip(examined, groups, strict=True):
        results = _kept(store, results, findings)
        reads = [result for result in results if isinstance(result, _Read)]
        for read in reads:  # at hand for any search that is made before they are written
            for animal in read.animals:
                unwritten[key := mask_key(read.photo.digest, animal.region)] = animal.features
                store.keep_at_hand(key, animal.features, settings)
        with action.step():
            before = _animals_ever(store.record, reads[0].photo) if reads else {}
            added: dict[Box | None, int] = {}
            for entry, result in zip(group, results, strict=True):
                if isinstance(result, BadFile):
                    report.failures.append(result)
                else:
                    _record(action, result, before, added, report)
                if journal:
                    journal.note(action, entry, None if isinstance(result, BadFile) else result.photo.digest, report)
        progress(READING, done := done + len(group), len(wanted))
        if len(unwritten) >= WRITE_EVERY:
            store.write(feature_shelves(settings), unwritten)
            unwritten = {}
    store.write(feature_shelves(settings), unwritten)
    return report


def _by_photo(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Entries that each outline one animal of the same photo go together. Any other is alone."""
    groups: dict[object, list[Entry]] = {}
    for position, entry in enumerate(entries):
        groups.setdefault((is_one_outline(entry) and entry.member) or position, []).append(entry)
    return list(groups.values())


def _read(store: Store, crops: bool, group: list[Entry]) -> tuple[list[_Read | BadFile], Case | None]:
    try:
        photo, is_crop = group[0].load(), crops and len(group) == 1
        before = _animals_ever(store.record, photo)
        if group[0].outlines == () and not before:
            photo.pixels(64)  # a damaged photo is named, though it is listed as blank
    except BadFile as error:
        return [error] * len(group), None
    results = [_checked(entry, photo, is_crop, before) for entry in group]
    new = [each.entry for each in results if isinstance(each, _Read) and each.is_new]
    return results, Case(photo, new, is_crop)


def _kept(store: Store, results: list[_Read | BadFile], findings: Findings) -> list[_Read | BadFile]:
    """Keeps the original, and gives each read its animals."""
    if isinstance(findings, BadFile):
        return [findings] * len(results)
    if reads := [each for each in results if isinstance(each, _Read)]:
        store.originals.keep(reads[0].photo)
    for read, animals in zip((each for each in reads if each.is_new), findings, strict=True):
        read.animals.extend(animals)
    return results


def _checked(entry: Entry, photo: Photo, is_crop: bool, before: dict[int, Box]) -> _Read | BadFile:
    try:
        _check_name(entry)
        if not entry.outlines or not is_one_outline(entry) or is_crop:
            return _Read(entry, photo, None, not before)
        spot = placed(entry.outlines[0], photo, Origin.MODEL)
    except BadFile as error:
        return error
    box = spot if isinstance(spot, Box) else spot.box
    return _Read(entry, photo, box, not _meant(before, box))


def _animals_ever(record: Record, photo: Photo) -> dict[int, Box]:
    """Deleted ones count: a person said that they are none, and importing the photo again does not overrule that."""
    sql = """SELECT animals.id, x, y, masks.width, masks.height FROM animals JOIN photos ON photos.id = photo_id
        JOIN masks ON masks.id = mask_id WHERE digest = ? AND NOT photos.deleted ORDER BY animals.deleted, animals.id"""
    return {animal_id: Box(*sides) for animal_id, *sides in record.rows(sql, photo.digest)}


def _meant(animals: dict[int, Box], box: Box | None) -> list[int]:
    """Those that an entry may be about."""
    if box is None or not animals:
        return list(animals)
    closest = max(animals, key=lambda animal_id: box.iou(animals[animal_id]))
    return [closest] if box.iou(animals[closest]) >= SAME_ANIMAL else []


def _check_name(entry: Entry) -> None:
    try:
        entry.file.encode()
        json.dumps([getattr(entry, name) for name in LABELS] + [dict(entry.extra)], ensure_ascii=False).encode()
        tidy_name(entry.individual or "unnamed")
    except UnicodeEncodeError as error:
        raise BadFile(entry.file, "its name or its folder's is not UTF-8; rename it") from error
    except ResightError as error:
        raise BadFile(entry.file, str(error)) from error


def _record(
    action: Action, read: _Read, before: dict[int, Box], added: dict[Box | None, int], report: ImportReport
) -> None:
    """`before` are the photo's animals from earlier steps, and `added` those of this one."""
    entry, record = read.entry, action.record
    labels = _labels(record, replace(entry, date=entry.date and entry.dated(read.photo.taken)))
    photo_id = _add_photo(action, read, report)
    meant = [added[read.box]] if read.box in added else _meant(before, read.box)
    if present := [animal for animal in queries.animals(record, "photo_id = ?", photo_id) if animal.id in meant]:
        _complete(action, present, entry, labels, report)
    elif meant:
        report.already_there += 1
    elif not read.animals:
        if labels:
            action.update("photos", photo_id, waiting_labels=json.dumps(labels))
        report.no_animal.append(entry.file)
    else:
        ids = [edits.add_animal(action, photo_id, region) for region, _, _ in read.animals]
        shared = {name: labels[name] for name in PHOTO_LABELS if name in labels}
        for animal_id, (_, _, species) in zip(ids, read.animals, strict=True):
            own = labels if animal_id == ids[0] else shared
            edits.set_labels(action, animal_id, ({"species": species} if species else {}) | own)
        if flag := SEVERAL_ANIMALS if len(ids) > 1 and entry.individual else entry.flag:
            action.update("animals", ids[0], flag=flag)
            report.flagged.append(entry.file)
        added[read.box] = ids[0]
        report.animals += len(ids)


def _add_photo(action: Action, read: _Read, report: ImportReport) -> int:
    """The source's coordinates come before the camera's, and those that the record has before both."""
    photo = replace(read.photo, location=read.entry.location or read.photo.location)
    report.photos += not queries.photos(action.record, "digest = ?", photo.digest)
    return edits.add_photo(action, photo)


def _labels(record: Record, entry: Entry) -> dict[str, Any]:
    """A sex that belongs to no individual, or differs from the one recorded, stays with the other columns."""
    labels: dict[str, Any] = {name: getattr(entry, name) for name in LABELS} | {"extra": dict(entry.extra)}
    if entry.sex:
        individual = queries.individual_called(record, entry.individual) if entry.individual else None
        recorded = record.value("SELECT sex FROM individuals WHERE id = ?", individual)
        if not entry.individual or recorded not in (None, entry.sex):
            labels["extra"]["sex"] = labels.pop("sex")
    return {name: value for name, value in labels.items() if value}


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
    shared = {name: labels[name] for name in PHOTO_LABELS if name in labels}
    for other in present:
        if other is not animal:
            edits.set_labels(action, other.id, _blanks(action.record, other, shared))
    blanks = _blanks(action.record, animal, labels)
    if not same and "individual" not in blanks:  # the animal does not take the name, so the sex is another's
        blanks.pop("sex", None)
    edits.set_labels(action, animal.id, blanks)
    if "individual" in blanks and len(present) > 1:
        action.update("animals", animal.id, flag=SEVERAL_ANIMALS)
        report.flagged.append(entry.file)
    report.already_there += 1


def _blanks(record: Record, animal: queries.Animal, labels: dict[str, Any]) -> dict[str, Any]:
    """Those that the animal lacks. A label that was cleared, and "can't tell", are decisions, and stay."""
    sql = "SELECT field FROM changes WHERE table_name = 'animals' AND row_id = ?"
    decided = {field.removesuffix("_id") for (field,) in record.rows(sql, animal.id)}
    decided |= {"individual"} if animal.unsure else set()
    return {name: value for name, value in labels.items() if not getattr(animal, name) and name not in decided}
