"""The photo that a visitor is looking at, and what it matches."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from reid_core.arrays import Mask
from reid_core.catalog.api import Catalog
from reid_core.catalog.identification import FoundAnimal, Identification
from reid_core.errors import BadFile, ResightError
from reid_core.geometry import Box, Origin, Region
from reid_core.media.photo import Photo
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Chip, Frame, cut_chip
from reid_core.segmentation.finder import find_animals
from resight.demo.gallery import AUTHOR, Gallery
from resight.demo.publishing import host_errors_hidden

TOP = 5
PAINTING_MARGIN = 0.2


def animals_in(photo: Photo, settings: Settings, crops: bool) -> list[Chip]:
    """Where no animal is detected, the whole photo is taken for one, and its mask can then be fixed."""
    frame = Frame(photo)
    if chips := find_animals(frame, settings, crops) or find_animals(frame, settings, crops=True):
        return chips
    raise BadFile(photo.name, "the photo is one flat colour")


class Search:
    def __init__(self, gallery: Gallery, photo: Photo, crops: bool, host: Catalog | None) -> None:
        self.gallery, self.photo, self.crops, self.number = gallery, photo, crops, 0
        own = gallery.catalog
        self.animals = [FoundAnimal(own.store.chip(each), [], None, each) for each in gallery.recorded(photo)] or [
            FoundAnimal(chip, [], None) for chip in animals_in(photo, own.settings, crops)
        ]
        self.match(host)

    @property
    def animal(self) -> FoundAnimal:
        return self.animals[self.number]

    @property
    def catalog(self) -> Catalog:
        return self.host or self.gallery.catalog

    @property
    def painting_view(self) -> Box:
        """Wider than the chip, so that a part that was missed can be painted in."""
        return self.animal.box.grown(PAINTING_MARGIN) & Frame(self.photo).box

    def discreetly(self) -> AbstractContextManager[None]:
        return host_errors_hidden() if self.host else nullcontext()

    def match(self, host: Catalog | None) -> None:
        """In the host's catalog, or else in the visitor's gallery. An animal is not its own candidate."""
        self.host, chip, recorded = host, self.animal.chip, self.animal.recorded
        with self.discreetly():
            if (model := self.catalog.settings.model) != self.gallery.catalog.settings.model:
                chip = cut_chip(Frame(self.photo), chip.region, model)
            without = recorded.id if recorded and not host else None
            self.found = self.catalog.match(self.photo, chip, top=TOP, without=without)
        self.choose_candidate(0)

    def choose_animal(self, number: int) -> None:
        self.number = number % len(self.animals)
        self.match(self.host)

    def choose_candidate(self, rank: int) -> None:
        candidates = self.found.candidates
        self.candidate = candidates[rank % len(candidates)] if candidates else None
        with self.discreetly():
            self.evidence = self.catalog.evidence(self.found, self.candidate) if self.candidate else None

    def fix_mask(self, painted: Mask) -> None:
        """`painted` covers `painting_view`."""
        if not (region := Region.from_mask(painted, self.painting_view, Origin.PERSON)):
            raise ResightError("The mask is empty. Paint over the animal.")
        own, recorded = self.gallery.catalog, self.animal.recorded
        chip = cut_chip(Frame(self.photo), region, own.settings.model)
        recorded = recorded and own.correct(AUTHOR).set_mask(recorded, region)
        self.animals[self.number] = replace(self.animal, chip=chip, recorded=recorded)
        self.match(self.host)

    def name(self, name: str) -> None:
        """In the visitor's gallery, wherever the candidates came from."""
        self.animals = self.gallery.name(Identification(self.photo, self.animals), self.number, name).animals
        self.match(self.host)

    def summary(self) -> dict[str, object]:
        """Of the chosen animal, as `resight identify --json` has it."""
        return Identification(self.photo, [self.found]).summary()
