"""Whether record, files and gallery agree."""

from collections import Counter

from reid_core.catalog import queries
from reid_core.catalog.models import is_whole, model_path
from reid_core.catalog.queries import Animal, StoredPhoto
from reid_core.catalog.store import Shelves, Store, entry_shelves, feature_shelves
from reid_core.errors import BadFile
from reid_core.parallel import in_parallel
from reid_core.progress import Progress


def problems(store: Store, progress: Progress) -> list[str]:
    record = store.record
    found = [f"The record is damaged: {line}" for (line,) in record.rows("PRAGMA integrity_check") if line != "ok"]
    found += [
        f"The record's {row[0]} row {row[1]} points at nothing." for row in record.rows("PRAGMA foreign_key_check")
    ]

    def file_problem(photo: StoredPhoto) -> str | None:
        try:
            if store.photo(photo).digest == photo.digest:
                return None
            cause = "its content has changed"
        except BadFile as error:
            cause = error.cause
        path = store.originals.path(photo.digest, photo.suffix)
        return f"{photo.file} ({path}): {cause}. Import the original again to mend it."

    found += filter(None, in_parallel(file_problem, queries.photos(record), "Checking photos", progress))
    found += [
        f"The trained {model.name} model, {model_path(store.folder, model.id)}, is lost or damaged."
        for model in record.settings.trained
        if not is_whole(store.folder, model.id)
    ]
    animals = queries.animals(record)
    found += _shelf_problems(store, feature_shelves(record.settings), animals)
    if named := [animal for animal in animals if animal.individual_id]:
        active = store.active_fit()
        found += (
            _shelf_problems(store, entry_shelves(active.id, record.settings), named)
            if active
            else ["The active fit is missing."]
        )
    return found


def drop_damaged_shelves(store: Store) -> None:
    active = store.active_fit()
    for shelf in (
        *feature_shelves(store.record.settings).values(),
        *(entry_shelves(active.id, store.record.settings).values() if active else ()),
    ):
        keys = store.gallery.keys(shelf)
        if len(set(keys)) < len(keys) or store.gallery.unreadable(shelf):
            store.gallery.drop(shelf.name)


def _shelf_problems(store: Store, shelves: Shelves, animals: list[Animal]) -> list[str]:
    wanted, found = {animal.key for animal in animals}, []
    for shelf in shelves.values():
        held = Counter(store.gallery.keys(shelf))
        faults = {
            "lacks": len(wanted.difference(held)),
            "cannot read": len(store.gallery.unreadable(shelf)),
            "still holds": len(set(held) - wanted),
            "repeats": held.total() - len(held),
        }
        found += [
            f"The gallery table {shelf.name} {fault} {count} animal(s)." for fault, count in faults.items() if count
        ]
    return found
