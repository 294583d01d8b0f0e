"""The masks that no one has checked, those most likely to be wrong first."""

import math
from dataclasses import dataclass
from statistics import median

from reid_core.catalog import queries
from reid_core.catalog.queries import Animal, StoredPhoto
from reid_core.catalog.record import Record
from reid_core.geometry import Box

NOTICEABLE = 0.25  # the doubt from which a reason is worth telling
FLAGGED_DOUBT = 0.5
SMALL_SHARE = 0.02  # of the photo
ODD_PROPORTIONS = 3.0  # times as wide or as tall as the catalog's usual box


@dataclass(frozen=True)
class Waiting:
    photo: StoredPhoto
    animal: Animal | None  # None for a photo in which none was found
    doubt: float  # from 0 to 1; it only orders the queue
    reasons: tuple[str, ...]


def mask_queue(record: Record) -> list[Waiting]:
    photos, empty = {each.id: each for each in queries.photos(record)}, queries.photos_without_animals(record)
    animals = [each for each in queries.animals(record) if each.photo_id in photos]  # an import may be adding more
    usual = median([_proportions(each.box) for each in animals] or [0.0])
    queue = [Waiting(photo, None, 1.0, ("no animal was found",)) for photo in empty]
    queue += [_weighed(photos[each.photo_id], each, usual) for each in animals if not each.mask_checked]
    return sorted(queue, key=lambda each: -each.doubt)


def _weighed(photo: StoredPhoto, animal: Animal, usual_proportions: float) -> Waiting:
    oddness = abs(_proportions(animal.box) - usual_proportions) / math.log(ODD_PROPORTIONS)
    smallness = 1 - animal.box.area / (SMALL_SHARE * photo.width * photo.height)
    doubts = {
        "the model was unsure": 1 - min(1, animal.confidence),
        "the animal is flagged": FLAGGED_DOUBT if animal.flag else 0,
        "its shape is unusual": 0.6 * min(1, oddness) ** 2,
        "it is very small": 0.5 * max(0, smallness),
    }
    reasons = sorted((reason for reason, doubt in doubts.items() if doubt >= NOTICEABLE), key=lambda r: -doubts[r])
    return Waiting(photo, animal, 1 - math.prod(1 - doubt for doubt in doubts.values()), tuple(reasons))


def _proportions(box: Box) -> float:
    return math.log(box.width / box.height)
