"""A person's visit to one animal's mask, and their way through the queue of masks."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from annotations.review.mask_queue import MaskQueue, Waiting
from reid_core.catalog import queries
from reid_core.catalog.api import Catalog
from reid_core.catalog.identification import Identification
from reid_core.catalog.queries import Animal, StoredPhoto
from reid_core.errors import Conflict, ResightError
from reid_core.geometry import Region, Trace
from resight.workbench.state.batch import Batch
from resight.workbench.state.drafts import OpenMask, opening
from resight.workbench.state.tasks import Task


@dataclass(eq=False)
class Visit:
    photo: StoredPhoto
    opened: Animal | None  # as it was when the drawing began; None for one that is being added
    just_saved: bool = False
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __post_init__(self) -> None:
        self._seen = self.opened

    def opening(self, catalog: Catalog) -> Task[OpenMask]:
        animals = queries.animals(catalog.record, "photo_id = ?", self.photo.id)
        others = [catalog.store.region(each) for each in animals if not self.opened or each.id != self.opened.id]
        region = catalog.store.region(self.opened) if self.opened else None
        return opening(catalog.store.photo(self.photo), region, others)

    def save(self, catalog: Catalog, author: str, region: Region) -> Animal:
        with self._conflicts_explained(catalog, "Your drawing is still here: save again to use it all the same."):
            corrections = catalog.correct(author)
            if self._seen is None:
                return corrections.add_animal(self.photo.id, region)
            return corrections.set_mask(self._seen, region)

    def save_trace(self, catalog: Catalog, author: str, trace: Trace | None) -> Animal:
        with self._conflicts_explained(catalog, "Your trace is still here: save again to use it all the same."):
            if self._seen is None:
                raise ResightError("This animal has been deleted. The History screen can bring it back.")
            return catalog.correct(author).set_trace(self._seen, trace)

    def accept(self, catalog: Catalog, author: str) -> None:
        if self.opened is None:
            raise ResightError("There is no mask yet. Click on the animal, or drag a box around it.")
        if not self.opened.mask_checked:
            catalog.correct(author).accept_mask(self.opened)

    def delete(self, catalog: Catalog, author: str) -> None:
        with self._conflicts_explained(catalog, "Delete it again if you still mean to."):
            if self._seen:
                catalog.correct(author).delete_animal(self._seen)

    @contextmanager
    def _conflicts_explained(self, catalog: Catalog, advice: str) -> Iterator[None]:
        """Once the person has been told of the other change, a second try goes through."""
        try:
            yield
        except Conflict as conflict:
            if self._seen is None:
                raise
            self._seen = animal_now(catalog, self._seen)
            raise Conflict(f"{conflict} {advice}") from conflict


class UnrecordedVisit:
    """To a photo that has not joined the catalog. Its masks wait in the batch until there is a decision."""

    def __init__(self, batch: Batch, at: int, regions: list[Region], number: int | None) -> None:
        self.id = uuid.uuid4().hex
        self.opened = None if number is None else regions[number]
        self._batch, self._at = batch, at
        self._before, self._after = (regions, []) if number is None else (regions[:number], regions[number + 1 :])

    def opening(self, catalog: Catalog) -> Task[OpenMask]:
        return opening(self._batch.photos[self._at], self.opened, self._before + self._after)

    def save(self, catalog: Catalog, author: str, region: Region) -> None:
        self._batch.marks[self._at] = *self._before, region.keeping_trace_of(self.opened), *self._after

    def save_trace(self, catalog: Catalog, author: str, trace: Trace | None) -> None:
        assert self.opened is not None  # only an animal that was found has a trace
        self._batch.marks[self._at] = *self._before, replace(self.opened, trace=trace), *self._after

    def delete(self, catalog: Catalog, author: str) -> None:
        self._batch.marks[self._at] = *self._before, *self._after


def visit_to(batch: Batch, at: int, identification: Identification, number: int | None) -> Visit | UnrecordedVisit:
    """To the photo's animal `number`, or to one that was missed."""
    photos = queries.photos(batch.catalog.record, "digest = ?", identification.photo.digest)
    if photos and identification.animals[0].recorded:
        return Visit(photos[0], None if number is None else identification.animals[number].recorded)
    return UnrecordedVisit(batch, at, [each.chip.region for each in identification.animals], number)


@dataclass
class Tour:
    visit: Visit | None = None
    passed: list[tuple[StoredPhoto, Animal | None]] = field(default_factory=list)

    def next_in(self, queue: MaskQueue) -> Waiting | None:
        places = [*self.passed, *([(self.visit.photo, self.visit.opened)] if self.visit else [])]
        return next(queue.without({(photo.id, animal.id if animal else None) for photo, animal in places}), None)

    def move_on(self, saved: Animal | None = None) -> None:
        if self.visit:
            self.passed.append((self.visit.photo, saved or self.visit.opened))
        self.visit = None

    def go_back(self, catalog: Catalog) -> None:
        photo, animal = self.passed.pop()
        self.visit = Visit(photo, animal and animal_now(catalog, animal))


def animal_now(catalog: Catalog, animal: Animal) -> Animal | None:
    return next(iter(queries.animals(catalog.record, "id = ?", animal.id)), None)
