"""Seeded random runs of every kind of change, against a model that is one dictionary."""

import itertools
import random

import pytest

from reid_core import Catalog, Conflict
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import open_photo
from reid_core.practice.herd import draw_photo
from reid_core.sources import Entry
from tests.label_studio.stand_in import StandIn

STEPS = 40


class Run:
    def __init__(self, catalog, seed):
        self.catalog, self.fix, self.random = catalog, catalog.correct("tester"), random.Random(seed)
        self.studio, self.numbers = StandIn(catalog), itertools.count()
        self.model = {animal.file: animal.individual for animal in catalog.animals()}
        self.past = []  # the id of each action that stands, with the model before it

    def names(self):
        return sorted({name for name in self.model.values() if name})

    def a_name(self):
        return self.random.choice(self.names())

    def a_new_name(self):
        return f"00{next(self.numbers)}"

    def an_animal(self):
        return self.random.choice(self.catalog.animals())

    def replace(self, old, new):
        self.model = {file: new if name == old else name for file, name in self.model.items()}

    def import_(self):
        shot, name = 10 + next(self.numbers), self.random.choice([None, self.a_name(), self.a_new_name()])
        photo = open_photo(to_jpeg(draw_photo(shot % 8, shot)[0]), f"{shot}.jpg")
        self.catalog.import_photos([Entry(photo.name, lambda: photo, name)], crops=True)
        self.model[photo.name] = name

    def label(self):
        animal, name = self.an_animal(), self.a_name()
        self.fix.set_labels(animal, individual=f" {name.upper()}")
        self.model[animal.file] = name

    def rename(self):
        self.fix.rename(old := self.a_name(), new := self.a_new_name())
        self.replace(old, new)

    def merge(self):
        self.fix.merge(*(pair := self.random.sample(self.names(), 2)))
        self.replace(*pair)

    def split(self):
        self.fix.split([animal := self.an_animal()], name := self.a_new_name())
        self.model[animal.file] = name

    def delete(self):
        animal = self.an_animal()
        self.random.choice([self.fix.delete_animal, lambda each: self.fix.delete_photo(each.photo_id)])(animal)
        del self.model[animal.file]

    def delete_individual(self):
        self.fix.delete_individual(name := self.a_name())
        self.replace(name, None)

    def annotate(self):
        self.sync()
        self.studio.annotate(animal := self.an_animal(), individual=(name := self.a_name()))
        self.model[animal.file] = name
        self.sync()

    def sync(self):
        self.studio.sync()
        for animal in self.catalog.animals():
            assert {view[animal.id].individual for view in self.studio.shown(animal.photo_id)} == {
                self.model[animal.file]
            }

    def undo(self):
        if self.past:
            action, self.model = self.past.pop()
            self.fix.undo(action)

    def undo_any_and_back(self):
        try:
            self.fix.undo(self.random.choice(self.catalog.history()).id)
        except Conflict:
            return
        self.fix.undo(self.catalog.history()[0].id)

    def step(self):
        changes = [self.label, self.rename, self.merge, self.split, self.delete, self.delete_individual, self.annotate]
        step = self.random.choice([*changes, self.import_, self.sync, self.undo, self.undo, self.undo_any_and_back])
        if len(self.names()) < 3:
            step = self.split if len(self.model) > 4 else self.import_
        before, last = dict(self.model), self.catalog.history()[0].id
        step()
        if step in (*changes, self.import_) and self.catalog.history()[0].id != last:
            self.past.append((self.catalog.history()[0].id, before))
        return step.__name__


@pytest.mark.parametrize("seed", range(4))
def test_record_gallery_and_label_studio_follow_the_model(herd_catalog, seed):
    run, photo = Run(herd_catalog, seed), open_photo(to_jpeg(draw_photo(0, 9)[0]), "query.jpg")
    chip, steps = herd_catalog.identify(photo, crops=True).animals[0].chip, []

    def assert_agrees(catalog):
        assert {animal.file: animal.individual for animal in catalog.animals()} == run.model, steps
        found = catalog.match(photo, chip, "embedding", top=99)
        assert sorted(each.individual for each in found.candidates) == run.names(), steps
        searched = {animal.file: animal.individual for animal in found.gallery.animals if animal}
        assert searched == {file: name for file, name in run.model.items() if name}, steps

    for _ in range(STEPS):
        steps.append(run.step())
        assert_agrees(herd_catalog)
    run.sync()
    assert herd_catalog.check() == []
    assert_agrees(Catalog(herd_catalog.folder))
