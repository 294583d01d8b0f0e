"""The photos that one person is going through on the Identify screen."""

import threading
import uuid
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from cachetools import LRUCache

from reid_core.catalog import queries
from reid_core.catalog.api import Catalog
from reid_core.catalog.identification import Identification
from reid_core.errors import BadFile
from reid_core.media.photo import Photo, open_photo
from reid_core.methods import FUSION
from reid_core.progress import Progress
from resight.workbench.state.searches import Where, candidates_shown, finding, identifying
from resight.workbench.state.tasks import Task

MOST_BATCHES = 16


@dataclass(eq=False)
class Batch:
    catalog: Catalog
    photos: list[Photo]
    failures: list[BadFile] = field(default_factory=list)
    marks: dict[int, Where] = field(default_factory=dict)  # by photo, where the user said that the animal is
    shown: Identification | None = None  # what a decision refers to, even if the record has moved on since
    same_animal: Sequence[Identification] = ()  # the other photos of its encounter, decided along with it
    method: str = FUSION
    download: Task[bytes] | None = None
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def identifying(self, at: int, crops: bool) -> Task[Identification]:
        return identifying(self.catalog, self.photos[at], self.marks.get(at, crops), self.method)

    def as_encounter(self, at: int, crops: bool, progress: Progress) -> Identification:
        """One photo's result, with candidates ranked by all the batch's photos that can be read."""
        results = {}
        for number in range(len(self.photos)):
            progress("Identifying", number, len(self.photos))
            with suppress(*([BadFile] if number != at else [])):
                results[number] = self.identifying(number, crops).result()
        top = candidates_shown(self.catalog.settings)
        joined = dict(zip(results, self.catalog.as_one_encounter(list(results.values()), top), strict=True))
        shown = joined.pop(at)
        self.same_animal = [
            each for each in joined.values() if each.animals and each.photo.digest != shown.photo.digest
        ]
        return shown

    def unmark(self, at: int) -> None:
        self.marks.pop(at, None)

    def prepare(self, at: int, crops: bool) -> None:
        """Begins on a photo before the user turns to it."""
        if at < len(self.photos) and not queries.animals(self.catalog.record, "digest = ?", self.photos[at].digest):
            finding(self.photos[at], self.marks.get(at, crops), self.catalog.settings)


_batches: LRUCache[str, Batch] = LRUCache(MOST_BATCHES)
_lock = threading.Lock()


def batch_of_files(catalog: Catalog, files: Iterable[tuple[str, bytes]]) -> Batch:
    batch = Batch(catalog, [])
    for name, data in files:
        try:
            batch.photos.append(open_photo(data, name))
        except BadFile as error:
            batch.failures.append(error)
    return batch


def keep_batch(batch: Batch, instead_of: str | None) -> None:
    with _lock:
        _batches.pop(instead_of or "", None)
        _batches[batch.id] = batch


def kept_batch(batch_id: str | None) -> Batch | None:
    with _lock:
        return _batches.get(batch_id or "")


def is_decided(identification: Identification, number: int) -> bool:
    animal = identification.animals[number].recorded
    return animal is not None and bool(animal.individual or animal.unsure) and not animal.flag


def first_undecided(identification: Identification) -> int | None:
    return next((at for at in range(len(identification.animals)) if not is_decided(identification, at)), None)
