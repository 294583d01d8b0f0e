"""Changes to photos and animals. Each runs inside an action, and several may share one."""

import json
from collections.abc import Mapping
from typing import Any

from reid_core.catalog import queries
from reid_core.catalog.masks import store_mask
from reid_core.catalog.queries import Animal
from reid_core.catalog.record import Action
from reid_core.errors import Conflict, ResightError
from reid_core.geometry import Region
from reid_core.media.photo import Photo
from reid_core.names import name_key, tidy_name

TEXT_LABELS = ("side", "species", "encounter", "date", "place", "notes")


def add_photo(action: Action, photo: Photo) -> int:
    """The original must be kept first. A photo that was deleted comes back without its former animals."""
    record = action.record
    if known := record.rows("SELECT id, deleted FROM photos WHERE digest = ?", photo.digest):
        photo_id, deleted = known[0]
        if deleted:
            for (animal_id,) in record.rows("SELECT id FROM animals WHERE photo_id = ?", photo_id):
                action.update("animals", animal_id, deleted=1)
            action.update("photos", photo_id, deleted=0, file=photo.name, waiting_labels=None)
        return int(photo_id)
    latitude, longitude = photo.location or (None, None)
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
    animal_id = action.insert("animals", photo_id=photo_id, mask_id=mask_id, date=found[0].taken)
    if waiting := found[0].waiting_labels:
        set_labels(action, animal_id, json.loads(waiting))
        action.update("photos", photo_id, waiting_labels=None)
    return animal_id


def set_labels(action: Action, animal_id: int, labels: Mapping[str, Any]) -> None:
    """Only those given: `individual` (a name, made if new, or None), `extra`, and any of TEXT_LABELS."""
    if unknown := set(labels) - {"individual", "extra", *TEXT_LABELS}:
        raise ResightError(f"An animal has no label called {min(unknown)!r}.")
    values: dict[str, Any] = {name: (labels[name] or "").strip() or None for name in TEXT_LABELS if name in labels}
    if "extra" in labels:
        values["extra"] = json.dumps(labels["extra"], ensure_ascii=False)
    if "individual" in labels:
        name = labels["individual"]
        values |= {"individual_id": individual_for(action, name) if name else None, "unsure": 0, "flag": None}
    action.update("animals", animal_id, **values)


def individual_for(action: Action, name: str) -> int:
    known = queries.individual_called(action.record, name)
    return known or action.insert("individuals", name=tidy_name(name), key=name_key(name))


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
