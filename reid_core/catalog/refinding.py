"""Gives recorded photos their animals: from a box that a person drew, or from a finder that has since been taught."""

from contextlib import suppress

from reid_core.catalog import edits, queries
from reid_core.catalog.importing import SEVERAL_ANIMALS
from reid_core.catalog.masks import store_mask
from reid_core.catalog.queries import Animal, StoredPhoto
from reid_core.catalog.record import Action, Record
from reid_core.catalog.store import Store
from reid_core.catalog.teachers.marks import REPLACED, holds, removed_boxes
from reid_core.errors import BadFile
from reid_core.geometry import Box, Origin, Region
from reid_core.parallel import in_parallel
from reid_core.profiles import Settings
from reid_core.progress import Progress
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.finder import drawn_region, fetch_models, find_regions, prominence
from reid_core.segmentation.marked import SAME_BOX

NAME_MOVED = "The photo was searched again; its name went to the likeliest of the new finds."


def mark_box(store: Store, photo: StoredPhoto, box: Box, author: str) -> Animal:
    """A box inside a find that no one has checked corrects that find, which keeps its name. Others add animals."""
    region = drawn_region(Frame(store.photo(photo)), box, store.record.settings)
    with store.record.action(f"Drew a box in {photo.file}", author) as action:
        unchecked = queries.animals(store.record, "photo_id = ? AND NOT mask_checked", photo.id)
        around = [each for each in unchecked if holds(each.box, region.box) or each.box.iou(region.box) >= SAME_BOX]
        if corrected := max(around, key=lambda each: store.region(each).shared_area(region), default=None):
            edits.set_mask(action, corrected.id, region)
        return queries.animal(
            store.record, corrected.id if corrected else edits.add_missed_animal(action, photo.id, region)
        )


def photos_with_unchecked_finds(record: Record) -> list[StoredPhoto]:
    """Whole frames in which no mask is checked, and at most one animal is decided."""
    where = """id IN (SELECT photo_id FROM live_animals GROUP BY photo_id
        HAVING NOT max(mask_checked OR origin = ?) AND sum(individual_id IS NOT NULL OR unsure) < 2)"""
    return queries.photos(record, where, Origin.ROUGH.value)


def finds_in(store: Store, photo: StoredPhoto, settings: Settings) -> list[Region]:
    """The most prominent first, and none that a person has removed from this photo."""
    frame, removed = Frame(store.photo(photo)), removed_boxes(store.record, photo.id)
    regions = sorted(find_regions(frame, settings), key=lambda region: -prominence(region, frame.box))
    return [region for region in regions if all(region.box.iou(box) < SAME_BOX for box in removed)]


def find_again(store: Store, unchecked_too: bool, author: str, progress: Progress) -> None:
    """In the photos without an animal, as one action. With `unchecked_too`, it also replaces unchecked finds."""
    record, settings = store.record, store.record.settings
    photos = queries.photos_without_animals(record) + (photos_with_unchecked_finds(record) if unchecked_too else [])
    before = {photo: _animals_in(record, photo) for photo in photos}
    fetch_models(settings, False, progress)

    def find(photo: StoredPhoto) -> list[Region]:
        with suppress(BadFile):  # `check` reports it
            return finds_in(store, photo, settings)
        return []

    action = Action(record, f"Searched {len(photos)} recorded photo(s) for animals again", author)
    for photo, regions in zip(photos, in_parallel(find, photos, "Finding animals", progress), strict=True):
        with action.step():
            if regions and queries.photos(record, "id = ?", photo.id) and _animals_in(record, photo) == before[photo]:
                (_replace if before[photo] else _add)(action, photo, regions)


def _animals_in(record: Record, photo: StoredPhoto) -> list[Animal]:
    """One that is decided comes first."""
    return queries.animals(record, "photo_id = ?", photo.id, order="individual_id IS NULL AND NOT unsure, id")


def _add(action: Action, photo: StoredPhoto, regions: list[Region]) -> None:
    """The labels that waited with the photo go to the first."""
    first = queries.animal(action.record, edits.add_animal(action, photo.id, regions[0]))
    for region in regions[1:]:
        edits.add_missed_animal(action, photo.id, region)
    if first.individual_id and regions[1:]:
        action.update("animals", first.id, flag=SEVERAL_ANIMALS)


def _replace(action: Action, photo: StoredPhoto, regions: list[Region]) -> None:
    """Each former animal keeps its labels, and takes a find that lies within it."""
    first, *others = _animals_in(action.record, photo)
    certain = sum(holds(first.box, region.box) for region in regions) == 1
    left = list(regions)
    for animal in (first, *others):
        within = [region for region in left if holds(animal.box, region.box)]
        if choices := within or (left if animal is first else []):
            action.update("animals", animal.id, mask_id=store_mask(action.record, photo.digest, choices[0]))
            left.remove(choices[0])
        else:
            action.update("animals", animal.id, deleted=1, flag=REPLACED)
    for region in left:
        edits.add_missed_animal(action, photo.id, region)
    if first.individual_id and not certain:
        action.update("animals", first.id, flag=NAME_MOVED)
