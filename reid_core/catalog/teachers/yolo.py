"""Trains a YOLO on a catalog's marked photos, and scores it beside the slower models that it would replace."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

from reid_core.catalog.store import Store
from reid_core.catalog.teachers.base import Teacher
from reid_core.catalog.teachers.finder import MOST_PHOTOS as FINDER_PHOTOS
from reid_core.catalog.teachers.marks import Marks, marks_in, read_marked, require_marked
from reid_core.geometry import Box, Region
from reid_core.learning.training.watching import Run, Trained
from reid_core.models.trained import TrainedModel
from reid_core.parallel import in_parallel
from reid_core.profiles import PART, Settings
from reid_core.progress import Progress, silent
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.finder import FINDER, YOLO, fetch_models, find_boxes, find_regions
from reid_core.segmentation.marked import SAME_BOX, MarkedPhoto, tally
from reid_core.segmentation.token_finder.recipe import FinderRecipe
from reid_core.segmentation.yolo.recipe import YoloRecipe

if TYPE_CHECKING:
    from reid_core.models.networks import Network

FEWEST_PHOTOS, MOST_PHOTOS = 15, 500  # the newest count
PICTURE_SIDE = 1400  # they are all held in memory
HELD_SHARE, MOST_HELD = 0.2, 30
SAME_MASK = 0.7  # IoU


class YoloTeacher(Teacher):
    name = YOLO
    title = "YOLO detector"
    summary = "Learns from many checked boxes or masks to find the same animals or parts faster, as video needs."
    presets: ClassVar = {
        "default": YoloRecipe(),
        "segmenter": YoloRecipe(segment=True),
        "published": YoloRecipe(start="yolo11n.pt", window=256),
        "published-segmenter": YoloRecipe(start="yolo11n-seg.pt", window=256, segment=True),
    }
    measure = "F1"
    rival = "the models in use"

    @classmethod
    def build(cls, recipe: YoloRecipe) -> "Network":
        from reid_core.segmentation.yolo.network import YoloNetwork

        return YoloNetwork(recipe)

    @classmethod
    def require_ready(cls, store: Store) -> None:
        require_marked(store.record, "A YOLO", FEWEST_PHOTOS)

    @classmethod
    def teach(cls, store: Store, recipe: YoloRecipe, run: Run) -> Trained:
        from reid_core.segmentation.yolo.training import train_yolo

        settings = replace(store.record.settings, extent=PART)
        learned, held = hold_out(marks_in(store.record)[-MOST_PHOTOS:], settings.seen([YOLO]))
        photos, asked = (
            read_marked(store, part, PICTURE_SIDE, run.progress, recipe.segment) for part in (learned, held)
        )

        def score(using: Settings, progress: Progress = silent) -> float:
            def find(at: int) -> Sequence[Box | Region]:
                if recipe.segment:
                    return find_regions(Frame(store.photo(held[at].examples[0])), using)
                return [box for box, _ in find_boxes(asked[at].rgb, asked[at].frame, using)]

            finds = list(in_parallel(find, range(len(held)), "Trying the models in use", progress))
            return tally(asked, finds, SAME_MASK if recipe.segment else SAME_BOX).f1

        fetch_models(settings, False, run.progress)
        rival = settings
        if not settings.has_model(YOLO) and settings.seen([FINDER]) & {each.digest for each in held}:
            rival = _with_fair_finder(settings, photos[-FINDER_PHOTOS:], run)
        former = score(rival, run.progress)
        network = train_yolo(
            photos, replace(recipe, individuals=""), run, lambda each: score(_using(settings, YOLO, each))
        )
        (_, first), *_, (_, last) = run.curves.validation
        validation = f"{'masks' if recipe.segment else 'boxes'} in {len(held)} held-out photos"
        seen = frozenset(each.digest for each in learned)
        return Trained(network, seen, validation, last, first, former, wins_tie=last > 0)


def hold_out(marks: Sequence[Marks], seen: frozenset[str]) -> tuple[list[Marks], list[Marks]]:
    """The photos to learn from and those to validate on: whole encounters, and first those that are not `seen`."""
    wanted = min(MOST_HELD, math.ceil(HELD_SHARE * len(marks)))
    encounters: dict[str, list[Marks]] = {}
    for each in marks:
        encounters.setdefault(each.examples[0].encounter or each.digest, []).append(each)
    groups = [group for group in encounters.values() if len(group) <= 2 * wanted]
    if sum(map(len, groups)) < wanted:
        groups = [[each] for each in marks]
    held: list[Marks] = []
    for group in sorted(groups, key=lambda group: (any(each.digest in seen for each in group), group[0].digest)):
        held += group if len(held) < wanted else []
    return [each for each in marks if each not in held], held


def _with_fair_finder(settings: Settings, photos: Sequence[MarkedPhoto], run: Run) -> Settings:
    """The finder in use has seen the held-out photos, so one that is taught without them stands in for it."""
    from reid_core.segmentation.token_finder.teaching import teach_finder

    return _using(settings, FINDER, teach_finder(photos, FinderRecipe(), settings.model, settings.threshold, run)[0])


def _using(settings: Settings, name: str, network: "Network") -> Settings:
    return settings.with_model(name, TrainedModel(name, "in-memory", lambda: network))
