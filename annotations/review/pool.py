"""The named and the unnamed animals as one gallery, searched from stored features."""

import pickle
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from annotations.review.encounters import Encounter
from annotations.review.searches import FOUND, Search
from reid_core.catalog import queries, upkeep
from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import Animal
from reid_core.learning.fitting import fit_matcher
from reid_core.learning.splits import Example
from reid_core.matching.matcher import Matcher, Ranking
from reid_core.methods import Description
from reid_core.methods.base import View
from reid_core.progress import Progress
from reid_core.spool import Spool, Spooled

SMALL_CATALOG = 50  # named animals; a fit to fewer knows too little of the coats
OWN_FIT_SAMPLE = 200
KEPT_INDIVIDUALS, KEPT_OF_ONE = 40, 3  # of the named, and again of the unnamed


class Pool:
    """It holds at least the animals that the record had at its revision."""

    def __init__(self, catalog: Catalog, progress: Progress) -> None:
        self._store, self.settings, self.revision = catalog.store, catalog.settings, catalog.record.revision
        gallery = catalog.gallery(progress)
        named = sum(map(bool, gallery.animals)) if gallery else 0
        calibrated = gallery and gallery.matcher.fit.calibration
        self.fit = gallery.fit_id if gallery and calibrated else ""
        self._gallery = gallery if calibrated or named >= SMALL_CATALOG else None
        self._rows: list[Animal | None] = list(self._gallery.animals) if self._gallery else []
        self._matcher = self._gallery.matcher if self._gallery else None
        self._entries: dict[int, Spooled] = {}  # by row, for a method that holds few in memory
        self._whole: View | None = None
        self._photos = np.zeros(0, int)  # of each row

    @property
    def has_catalog(self) -> bool:
        """Whether the named animals are enough to be searched by themselves."""
        return self._gallery is not None

    def enrol(self, progress: Progress) -> None:
        """Every animal that it lacks. Even an unidentifiable one may get a name, after an undo."""
        record, present = self._store.record, {animal.id for animal in self._rows if animal}
        lacking = {each for (each,) in record.rows("SELECT id FROM animals")} - present
        animals = queries.animals_among(record, lacking)
        matcher, spool = self._matcher or self._own_fit(animals, progress), Spool()
        for start in range(0, len(animals), upkeep.BATCH):
            progress("Indexing the new photos", start, len(animals))
            batch = animals[start : start + upkeep.BATCH]
            entries = upkeep.encode(self._store, matcher, batch, self.settings)
            batch = [animal for animal in batch if animal.key in entries]
            for row, animal in enumerate(batch, len(self._rows)):
                self._entries[row] = spool.keep(pickle.dumps(entries[animal.key]))
            self._rows += batch
            self._matcher = matcher = matcher.enrolled([entries[animal.key] for animal in batch])

    def presume(self, individuals: Mapping[int, int]) -> None:
        """Whose each unnamed animal probably is. Photos of one individual do not compete for credit."""
        known = {each.id: each.individual_id for each in queries.identities(self._store.record)}
        owners = [known.get(each.id) or individuals.get(each.id, -each.id) if each else 0 for each in self._rows]
        of_gallery = self._gallery.view().stored if self._gallery else lambda method, rows: {}

        def stored(method: str, rows: list[int]) -> dict[int, object]:
            own = {row: pickle.loads(self._entries[row].read())[method] for row in rows if row in self._entries}
            return {**of_gallery(method, [row for row in rows if row not in own]), **own}

        allowed = np.array([each is not None for each in self._rows], bool)
        self._whole = View(np.unique(owners, return_inverse=True)[1], allowed, stored)
        self._photos = np.array([each.photo_id if each else 0 for each in self._rows])

    def search(
        self, animal: Animal, encounter: Encounter, description: Description | None, among_unnamed: bool
    ) -> Search:
        """No animal in the encounter's own photos can be found. Among the unnamed, `enrol` and `presume` come first."""
        photos = [each.photo_id for each in encounter.animals]
        if among_unnamed:
            assert self._matcher and self._whole
            matcher = self._matcher
            view = replace(self._whole, allowed=self._whole.allowed & ~np.isin(self._photos, photos))
        else:
            assert self._gallery
            matcher, view = self._gallery.matcher, self._gallery.view(photos)
        calibration, probability, found = matcher.fit.calibration, 0.0, []
        if description and view.allowed.any():
            ranking = matcher.search(description, view)
            found = self._best(ranking)
            if calibration and not among_unnamed:
                probability = float(calibration.probabilities(ranking.fused()[ranking.best_rows()])[0][0])
        return Search(
            animal.key, among_unnamed, self.revision, self.fit, calibration, probability, np.array(found, FOUND)
        )

    def _best(self, ranking: Ranking) -> list[tuple[float, int]]:
        fused, best = ranking.fused(), []
        seen = {True: Counter[int](), False: Counter[int]()}
        for row in ranking.rows()[:2000].tolist():
            if animal := self._rows[row]:
                counts, owner = seen[animal.individual_id is None], int(ranking.view.individuals[row])
                if counts[owner] < KEPT_OF_ONE and (owner in counts or len(counts) < KEPT_INDIVIDUALS):
                    counts[owner] += 1
                    best.append((float(fused[row]), animal.id))
        return best

    def _own_fit(self, animals: Sequence[Animal], progress: Progress) -> Matcher:
        """Without names: each animal stands for an individual."""
        sample = animals[:: 1 + len(animals) // OWN_FIT_SAMPLE]
        descriptions = self._store.descriptions(sample, self.settings).values()
        examples = [Example(description, number) for number, description in enumerate(descriptions)]
        return Matcher.empty(self.settings, fit_matcher(examples, self.settings, progress).fit)
