"""The masks that no one has checked, those most likely to be wrong first."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from reid_core.catalog import queries
from reid_core.catalog.queries import Animal, StoredPhoto
from reid_core.catalog.record import Record

NOTICEABLE = 0.25  # the doubt from which a reason is worth telling
FLAGGED_DOUBT = 0.5
SMALL_SHARE = 0.02  # of the photo
ODD_PROPORTIONS = 3.0  # times as wide or as tall as the catalog's usual box
REASONS = (
    "no animal was found",
    "the model was unsure",
    "the animal is flagged",
    "its shape is unusual",
    "it is very small",
)

Place = tuple[int, int | None]  # the ids of a photo, and of its animal if it has one


@dataclass(frozen=True)
class Waiting:
    photo: StoredPhoto
    animal: Animal | None  # None for a photo in which none was found
    doubt: float  # from 0 to 1; it only orders the queue
    reasons: tuple[str, ...]


class MaskQueue:
    """Reads a photo and its animal only when they are asked for."""

    def __init__(self, record: Record, places: list[Place], doubts: np.ndarray) -> None:
        """`doubts` has a row for each place, and a column for each of REASONS."""
        self._record, self._places, self._doubts = record, places, doubts
        self._totals = 1 - (1 - doubts).prod(1)

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Waiting]:
        return self.without(())

    def without(self, places: Collection[Place]) -> Iterator[Waiting]:
        order = (-self._totals).argsort(kind="stable")
        return filter(None, (self._read(at) for at in order if self._places[at] not in places))

    def at(self, place: Place) -> Waiting | None:
        return self._read(self._places.index(place)) if place in self._places else None

    def _read(self, at: int) -> Waiting | None:
        """None if it has been deleted since."""
        (photo_id, animal_id), doubts = self._places[at], self._doubts[at]
        photos, animals = (
            queries.photos(self._record, "id = ?", photo_id),
            queries.animals(self._record, "id = ?", animal_id),
        )
        if not photos or (animal_id and not animals):
            return None
        reasons = tuple(REASONS[each] for each in (-doubts).argsort(kind="stable") if doubts[each] >= NOTICEABLE)
        return Waiting(photos[0], animals[0] if animals else None, float(self._totals[at]), reasons)


def mask_queue(record: Record) -> MaskQueue:
    empty: list[Place] = [(photo_id, None) for photo_id in queries.ids_of_empty_photos(record)]
    rows = record.rows(
        """SELECT photo_id, animals.id, mask_checked, 1.0 * masks.width / masks.height, confidence,
            coalesce(flag, '') != '', 1.0 * masks.width * masks.height / (photos.width * photos.height)
        FROM animals JOIN photos ON photos.id = photo_id JOIN masks ON masks.id = mask_id
        WHERE NOT animals.deleted AND NOT photos.deleted ORDER BY animals.id"""
    )
    table = np.array(list(map(tuple, rows)), float).reshape(-1, 7)
    usual = np.median(np.log(table[:, 3])) if rows else 0.0
    unchecked = table[table[:, 2] == 0]
    proportions, confidence, flagged, share = unchecked[:, 3:].T
    oddness = np.abs(np.log(proportions) - usual) / math.log(ODD_PROPORTIONS)
    doubts = np.c_[
        np.zeros(len(unchecked)),
        1 - np.minimum(1, confidence),
        FLAGGED_DOUBT * flagged,
        0.6 * np.minimum(1, oddness) ** 2,
        0.5 * np.maximum(0, 1 - share / SMALL_SHARE),
    ]
    places = list(zip(*unchecked[:, :2].astype(int).T.tolist(), strict=True))
    return MaskQueue(record, empty + places, np.r_[np.tile(np.eye(len(REASONS))[0], (len(empty), 1)), doubts])
