"""Gives recorded photos their animals: from a box that a person drew, or from a finder that has since been taught."""

from contextlib import suppress

from reid_core.catalog import edits, queries
from reid_core.catalog.importing import SEVERAL_ANIMALS
from reid_core.catalog.masks import store_mask
from reid_core.catalog.queries import Animal, StoredPhoto
from reid_core.catalog.record import Action, Record
from reid_core.catalog.store import Store
from reid_core.catalog.teachers.marks import holds, removed_boxes
from reid_core.errors import BadFile
from reid_core.geometry import Box, Origin, Region
from reid_core.parallel import in_parallel
from reid_core.progress import Progress
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.finder import drawn_region, fetch_models, find_regions, prominence
from reid_core.segmentation.marked import SAME_BOX


def mark_box(store: Store, photo: StoredPhoto, box: Box, author: str) -> Animal:
    """A box inside a find that no one has checked corrects that find, which keeps its name. Others add animals."""
    region = drawn_region(Frame(store.photo(photo)), box)
    with store.record.action(f"Drew a box in {photo.file}", author) as action:
        unchecked = queries.animals(store.record, "photo_id = ? AND NOT mask_checked", photo.id)
        around = [each for each in unchecked if holds(each.box, region.box) or each.box.iou(region.box) >= SAME_BOX]
        if corrected := max(around, key=lambda each: store.region(each).shared_area(region), default=None):
            edits.set_mask(action, corrected.id, region)
        return queries.animal(store.record, corrected.id if corrected else edits.add_animal(action, photo.id, region))


def photos_with_unchecked_finds(record: Record) -> list[StoredPhoto]:
    return queries.photos(
        record, "id IN (SELECT photo_id FROM live_animals GROUP BY photo_id HAVING " + _UNCHECKED + ")"
    )


# No one has checked a mask in it, it is not a crop, and a name in it cannot go astray.
_UNCHECKED = (
    f"NOT max(mask_checked) AND NOT max(origin = '{Origin.ROUGH}') AND sum(individual_id IS NOT NULL OR unsure) < 2"
)


def find_again(store: Store, unchecked_too: bool, author: str, progress: Progress) -> None:
    """In the photos without an animal, as one action.

    With `unchecked_too`, it also replaces the finds that no one has checked. What a person removed is not added again.
    """
    record, settings = store.record, store.record.settings
    photos = queries.photos_without_animals(record) + (photos_with_unchecked_finds(record) if unchecked_too else [])
    before = [queries.animals(record, "photo_id = ?", photo.id) for photo in photos]
    fetch_models(settings, False, progress)

    def find(photo: StoredPhoto) -> list[Region]:
        with suppress(BadFile):  # `check` reports it
            frame, removed = Frame(store.photo(photo)), removed_boxes(record, photo.id)
            regions = sorted(find_regions(frame, settings), key=lambda region: -prominence(region, frame.box))
            return [region for region in regions if all(region.box.iou(box) < SAME_BOX for box in removed)]
        return []

    action = Action(record, f"Searched {len(photos)} recorded photo(s) for animals again", author)
    for photo, animals, regions in zip(
        photos, before, in_parallel(find, photos, "Finding animals", progress), strict=True
    ):
        with action.step():
            untouched = queries.photos(record, "id = ?", photo.id) and animals == queries.animals(
                record, "photo_id = ?", photo.id
            )
            if regions and untouched:
                _put_in(action, photo, animals, regions)


def _put_in(action: Action, photo: StoredPhoto, former: list[Animal], regions: list[Region]) -> None:
    """The labels of the photo, or of its named animal, go to the most prominent find."""
    record = action.record
    former = sorted(former, key=lambda animal: (not (animal.individual_id or animal.unsure), animal.id))
    for animal in former[len(regions) :]:
        action.update("animals", animal.id, deleted=1)
    for animal, region in zip(former, regions, strict=False):
        action.update("animals", animal.id, mask_id=store_mask(record, photo.digest, region))
    added = [edits.add_animal(action, photo.id, region) for region in regions[len(former) :]]
    first = queries.animal(record, former[0].id if former else added[0])
    for other in added if former else added[1:]:
        edits.set_labels(action, other, {"date": first.date, "encounter": first.encounter})
    if first.individual_id and max(len(regions), len(former)) > 1:
        action.update("animals", first.id, flag=SEVERAL_ANIMALS)
