"""Hints of who an animal is, from a YOLO with one class per individual. They never change the candidates."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from reid_core.arrays import Floats, Rgb
from reid_core.catalog.models import stored_recipe
from reid_core.catalog.record import Record
from reid_core.geometry import Box, size_of
from reid_core.media.photo import Photo
from reid_core.segmentation.chip import Frame

if TYPE_CHECKING:
    from reid_core.segmentation.yolo.network import YoloNetwork

YOLO_NAMES = "yolo-names"
MOST_HINTS = 3
LEAST_SCORE = 0.05
CONTEXT = 0.5
LARGEST_SHARE = 0.7  # of the windows that the network learned from


class Hint(NamedTuple):
    individual: str
    score: float  # 0 to 1; not a probability


@dataclass(frozen=True, eq=False)
class NameReader:
    """`network.sightings` gives one frame's boxes, each with a score for every individual."""

    network: "YoloNetwork"
    individuals: list[int]  # the id of each class
    names: list[str]  # as they are now

    def hints(self, photo: Photo, box: Box) -> list[Hint]:
        frame = Frame(photo)
        view = box.grown(CONTEXT) & frame.box
        scores = scores_for(self.network, frame.picture(view, self.network.recipe.side), view, frame.box, box)
        best = (-scores).argsort()[:MOST_HINTS]
        return [Hint(self.names[at], round(float(scores[at]), 4)) for at in best if scores[at] >= LEAST_SCORE]


def name_reader(record: Record) -> NameReader | None:
    """None if there is no such model, or it is stale."""
    if (model := record.settings.model_called(YOLO_NAMES)) is None or is_stale(record):
        return None
    individuals = named_individuals(record)
    return NameReader(model.network(), list(individuals), list(individuals.values()))


def is_stale(record: Record) -> bool:
    """A merge, a split or a newcomer changes who there is. A rename does not."""
    if (model := record.settings.model_called(YOLO_NAMES)) is None:
        return False
    return stored_recipe(record.path.parent, model.id)["individuals"] != ",".join(map(str, named_individuals(record)))


def named_individuals(record: Record) -> dict[int, str]:
    sql = "SELECT DISTINCT individual_id, individual FROM live_animals WHERE individual_id IS NOT NULL ORDER BY 1"
    return {row[0]: row[1] for row in record.rows(sql)}


def scores_for(network: "YoloNetwork", rgb: Rgb, shown: Box, frame: Box, box: Box) -> Floats:
    """Of the surest sighting at `box`, or zeros. `rgb` is a picture of `shown`, a part of `frame`."""
    recipe, view = network.recipe, box.grown(CONTEXT) & shown
    zoom = min(recipe.side / max(frame.size), LARGEST_SHARE * recipe.window / max(box.size))
    if (part := rgb[view.seen_in(shown, size_of(rgb)).slices]).size:
        for sighting in network.sightings(part, view, LEAST_SCORE**0.5, side=max(32, round(zoom * max(view.size)))):
            if sighting.box.iou(box) >= 0.3:
                return sighting.scores
    return np.zeros(len(recipe.classes), np.float32)
