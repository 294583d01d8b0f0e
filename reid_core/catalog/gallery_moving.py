"""Moves a gallery between the catalog's folder and S3. Until the copy is whole, the old place stays in use."""

from contextlib import suppress

from reid_core.catalog import upkeep
from reid_core.catalog.gallery import Gallery
from reid_core.catalog.gallery_places import address_under, place_of
from reid_core.catalog.store import Store, entry_shelves, feature_shelves
from reid_core.errors import ResightError
from reid_core.progress import Progress


def move_gallery(store: Store, place: str, progress: Progress) -> None:
    """What cannot be read at the old place is computed again."""
    with store.writer_lock:
        address = address_under(place, store.record.value("SELECT gallery FROM settings"))
        old, new = store.gallery, Gallery(place_of(store.folder, address))
        new.names()  # refuses a place that cannot be reached
        if new.place.address == old.place.address:
            return
        settings, fit = store.record.settings, store.active_fit()
        shelves = [*feature_shelves(settings).values(), *(entry_shelves(fit.id, settings).values() if fit else ())]
        held = {}
        with suppress(ResightError):
            held = {shelf: old.keys(shelf) for shelf in shelves}
        batches = [
            (shelf, keys[at : at + upkeep.BATCH])
            for shelf, keys in held.items()
            for at in range(0, len(keys), upkeep.BATCH)
        ]
        for done, (shelf, keys) in enumerate(batches):
            progress("Copying the gallery", done, len(batches))
            new.write(shelf, old.read(shelf, keys))
        with store.record.transaction():
            store.record.rows("UPDATE settings SET gallery = ?", address)
        upkeep.refresh(store, progress)
        for shelf in held:
            old.drop(shelf.name)
