"""Trains the YOLO of Brookes and Burghardt, which finds an animal and names it in one step."""

from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from reid_core.catalog import queries, upkeep
from reid_core.catalog.name_hints import YOLO_NAMES, name_reader, named_individuals, scores_for
from reid_core.catalog.queries import Animal
from reid_core.catalog.store import Store
from reid_core.catalog.teachers.base import Teacher
from reid_core.catalog.teachers.marks import marks_in, read_marked
from reid_core.catalog.teachers.yolo import YoloTeacher
from reid_core.errors import ResightError
from reid_core.learning.training.needs import require_enough
from reid_core.learning.training.watching import Run, Trained
from reid_core.segmentation.yolo.recipe import NAMES_RECIPE, YoloRecipe

if TYPE_CHECKING:
    from reid_core.models.networks import Network
    from reid_core.segmentation.yolo.network import YoloNetwork

MOST_INDIVIDUALS, MOST_ANIMALS = 100, 1000
PICTURE_SIDE = 900
NOTHING_HELD = "photos that it learned from, as too few individuals have two encounters; new photos will score lower"


class YoloNamesTeacher(Teacher):
    name = YOLO_NAMES
    title = "YOLO with names"
    summary = "Finds and names in one step, as a hint beside the search. Suits a small, settled group with many photos."
    presets: ClassVar = {
        "default": NAMES_RECIPE,
        "published": replace(NAMES_RECIPE, start="yolo11n.pt", window=256),
        "paper": replace(NAMES_RECIPE, start="yolov3u.pt", window=416, batch=32, steps=44000, learning_rate=1e-3),
    }
    measure = "top-1"

    @classmethod
    def build(cls, recipe: YoloRecipe) -> "Network":
        return YoloTeacher.build(recipe)

    @classmethod
    def require_ready(cls, store: Store) -> None:
        counts = queries.counts(store.record)
        require_enough(counts.named, counts.individuals)
        if counts.individuals > MOST_INDIVIDUALS:
            raise ResightError(
                f"{cls.name} takes up to {MOST_INDIVIDUALS} individuals. There are {counts.individuals}."
            )

    @classmethod
    def teach(cls, store: Store, recipe: YoloRecipe, run: Run) -> Trained:
        from reid_core.learning.training.validation import WARPS, hold_out
        from reid_core.segmentation.yolo.training import train_yolo

        settings, individuals = store.record.settings, list(named_individuals(store.record))
        named = queries.animals(store.record, "individual_id IS NOT NULL AND flag IS NULL")
        require_enough(len(named), len({animal.individual_id for animal in named}))
        examples = upkeep.examples_of(store, _evenly(named), settings, run.progress)
        animals, parts = list(examples), hold_out(list(examples.values()), settings.seen([YOLO_NAMES]))
        learned, held = (
            marks_in(store.record, {animals[at] for at in part.tolist()}.__contains__)
            for part in (parts.training, parts.asked)
        )
        photos, asked = (
            read_marked(
                store, part, PICTURE_SIDE, run.progress, class_of=lambda a: individuals.index(a.individual_id or 0)
            )
            for part in (learned, held)
        )

        def score(network: "YoloNetwork") -> float:
            answers = [
                (scores_for(network, photo.rgb, photo.frame, photo.frame, box), number)
                for photo in asked
                for box, number in zip(photo.boxes, photo.classes, strict=True)
            ]
            return 100 * float(np.mean([scores.any() and scores.argmax() == number for scores, number in answers]))

        former = score(reader.network) if (reader := name_reader(store.record)) else None
        recipe = replace(recipe, individuals=",".join(map(str, individuals)), segment=False)
        network = train_yolo(photos, recipe, run, score)
        (_, first), *_, (_, last) = run.curves.validation
        validation = NOTHING_HELD if parts.scheme == WARPS else parts.scheme
        return Trained(network, frozenset(each.digest for each in learned), validation, last, first, former)


def _evenly(named: list[Animal]) -> list[Animal]:
    """Each individual's newest animal, then each one's second, and so on."""
    turns: dict[Animal, int] = {}
    counts: dict[int | None, int] = {}
    for animal in reversed(named):
        turns[animal] = counts[animal.individual_id] = counts.get(animal.individual_id, 0) + 1
    return sorted(sorted(turns, key=turns.__getitem__)[:MOST_ANIMALS], key=lambda animal: animal.id)
