"""Changes to photos and animals. Each runs inside an action, and several may share one."""

import json
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from reid_core.catalog import queries
from reid_core.catalog.masks import load_mask, store_mask
from reid_core.catalog.naming import individual_for
from reid_core.catalog.queries import Animal
from reid_core.catalog.record import Action
from reid_core.errors import Conflict, ResightError
from reid_core.geometry import Box, Origin, Region, Trace
from reid_core.media.photo import Photo
from reid_core.sources.entry import NOT_KNOWN, PHOTO_LABELS, SIDES

TEXT_LABELS = ("side", "species", "encounter", "date", "place", "notes")
GRADES = ("quality", "distinctiveness")


def add_photo(action: Action, photo: Photo) -> int:
    """The original must be kept first. A photo that was deleted comes back without its former animals.

    One that the record has keeps its coordinates, if it has any.
    """
    record, (latitude, longitude) = action.record, photo.location or (None, None)
    if known := record.rows("SELECT id, deleted, latitude IS NULL FROM photos WHERE digest = ?", photo.digest):
        photo_id, deleted, unlocated = known[0]
        if deleted:
            for (animal_id,) in record.rows("SELECT id FROM animals WHERE photo_id = ?", photo_id):
                action.update("animals", animal_id, deleted=1)
            action.update("photos", photo_id, deleted=0, file=photo.name, waiting_labels=None, taken=photo.taken)
        if deleted or unlocated:
            action.update("photos", photo_id, latitude=latitude, longitude=longitude)
        return int(photo_id)
    sizes = {"width": photo.width, "height": photo.height, "latitude": latitude, "longitude": longitude}
    return action.insert(
        "photos", digest=photo.digest, suffix=photo.suffix, file=photo.name, taken=photo.taken, **sizes
    )


def add_animal(action: Action, photo_id: int, region: Region) -> int:
    """It takes the photo's date, and any labels that were waiting for an animal to be found."""
    if not (found := queries.photos(action.record, "id = ?", photo_id)):
        raise Conflict("This photo has been deleted. The History screen can bring it back.")
    mask_id = store_mask(action.record, found[0].digest, region)
    if twin := action.record.value("SELECT id FROM live_animals WHERE photo_id = ? AND mask_id = ?", photo_id, mask_id):
        return int(twin)
    animal_id = action.insert(
        "animals",
        photo_id=photo_id,
        mask_id=mask_id,
        date=found[0].taken,
        mask_checked=int(region.origin == Origin.PERSON),
    )
    if waiting := found[0].waiting_labels:
        set_labels(action, animal_id, json.loads(waiting))
        action.update("photos", photo_id, waiting_labels=None)
    return animal_id


def add_missed_animal(action: Action, photo_id: int, region: Region) -> int:
    """It also takes the date, place and encounter of the photo's other animals."""
    others = queries.animals(action.record, "photo_id = ?", photo_id)
    animal_id = add_animal(action, photo_id, region)
    if others and animal_id not in {each.id for each in others}:
        set_labels(action, animal_id, {name: label for name in PHOTO_LABELS if (label := getattr(others[0], name))})
    return animal_id


def set_mask(action: Action, animal_id: int, region: Region) -> None:
    """Leaves the labels and a corrected trace alone. The same pixels as before only mark the mask as checked."""
    record, animal = action.record, queries.animal(action.record, animal_id)
    width, height = record.rows("SELECT width, height FROM photos WHERE id = ?", animal.photo_id)[0]
    if region.box & Box(0, 0, width, height) != region.box or region.mask.shape != region.box.size[::-1]:
        raise ResightError(f"The mask does not fit {animal.file}, which is {width} × {height} pixels.")
    mask_id, former = animal.mask_id, load_mask(record, animal.mask_id)
    if region.box != animal.box or not np.array_equal(region.mask, former.mask):
        mask_id = store_mask(record, animal.digest, region.keeping_trace_of(former))
        if record.value("SELECT 1 FROM live_animals WHERE mask_id = ? AND id != ?", mask_id, animal_id):
            raise ResightError(f"Another animal in {animal.file} has exactly this mask.")
    action.update("animals", animal_id, mask_id=mask_id, mask_checked=1)


def set_trace(action: Action, animal_id: int, trace: Trace | None) -> None:
    """A new revision of the same mask. None goes back to the automatic trace."""
    record, animal = action.record, queries.animal(action.record, animal_id)
    size = record.rows("SELECT width, height FROM photos WHERE id = ?", animal.photo_id)[0]
    if trace and (len(trace.points) < 2 or not ((trace.points >= 0) & (trace.points <= tuple(size))).all()):
        raise ResightError(f"The trace does not fit {animal.file}, which is {size[0]} × {size[1]} pixels.")
    region = replace(load_mask(record, animal.mask_id), trace=trace)
    action.update("animals", animal_id, mask_id=store_mask(record, animal.digest, region))


def set_labels(action: Action, animal_id: int, labels: Mapping[str, Any]) -> None:
    """Only those given: `individual` (a name, made if new, or None), its `sex`, `extra`, TEXT_LABELS and GRADES."""
    if unknown := set(labels) - {"individual", "sex", "extra", *TEXT_LABELS, *GRADES}:
        raise ResightError(f"An animal has no label called {min(unknown)!r}.")
    values: dict[str, Any] = {name: (labels[name] or "").strip() or None for name in TEXT_LABELS if name in labels}
    if side := values.get("side"):
        values["side"] = None if side.lower() in NOT_KNOWN else SIDES.get(side.lower(), side.lower())
    if date := values.get("date"):
        try:
            datetime.fromisoformat(date)
        except ValueError as error:
            raise ResightError(f"{date} is not a date. Write it as year-month-day, such as 2024-03-31.") from error
    for name in labels.keys() & GRADES:
        if labels[name] and str(labels[name]) not in ("1", "2", "3"):
            raise ResightError(f"{labels[name]} is not a grade of {name}. Give 1 (poor), 2 or 3 (good).")
        values[name] = int(labels[name]) if labels[name] else None
    if "extra" in labels:
        values["extra"] = json.dumps(labels["extra"], ensure_ascii=False)
    if "individual" in labels:
        name = labels["individual"]
        values |= {"unsure": 0, "unidentifiable": 0, "flag": None}
        values["individual_id"] = individual_for(action, name) if name else None
    action.update("animals", animal_id, **values)
    if "sex" in labels:
        if individual_id := queries.animal(action.record, animal_id).individual_id:
            action.update("individuals", individual_id, sex=labels["sex"] or None)
        elif labels["sex"]:
            raise ResightError("Sex belongs to an individual: name the animal first.")


def require_unchanged(action: Action, seen: Animal) -> None:
    """Refuses an edit of an animal that someone changed after the editor saw it."""
    if queries.animal(action.record, seen.id).version != seen.version:
        raise conflict_over(action, seen.id)


def conflict_over(action: Action, animal_id: int) -> Conflict:
    author, summary = action.record.rows(
        """SELECT author, summary FROM changes JOIN actions ON actions.id = action_id
        WHERE table_name = 'animals' AND row_id = ? ORDER BY changes.id DESC LIMIT 1""",
        animal_id,
    )[0]
    return Conflict(f"{author} changed this animal while you had it open ({summary}). Your change was not saved.")


def encounter_called_after(file: str, digest: str) -> str:
    """For photos that came without a label. Exports show it, so it leaves out their folders, which may be places."""
    return f"with {PureWindowsPath(file).name} {digest[:6]}"
