"""Surveys a frame for likely places, then looks closely at each to confirm it and to fit its box."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from scipy.special import expit

from reid_core.arrays import Floats, Rgb
from reid_core.geometry import Box, resize
from reid_core.models import runtime
from reid_core.models.networks import Network
from reid_core.segmentation.token_finder.recipe import FinderRecipe
from reid_core.segmentation.token_finder.views import View, close_up, tiles

MOST_PLACES = 24
MOST_LOOKS = 3
SETTLED = 0.7  # IoU of a box with the one before
SAME_OBJECT = 0.6  # of the smaller box, inside the other
AT_THE_SIDE = 0.4  # how likely a token on a box's side is to be inside
FINENESS = 4  # of a box's sides, in steps a token


class TokenFinder(Network):
    def __init__(self, recipe: FinderRecipe) -> None:
        super().__init__(recipe)
        # Each is a column of weights with the bias last.
        self.register_buffer("middle", torch.zeros(recipe.channels + 1, 1))  # is a tile's token an object's middle?
        self.register_buffer("size", torch.zeros(recipe.channels + 1, 2))  # then its log width and height, in tokens
        self.register_buffer("inside", torch.zeros(recipe.channels + 1, 1))  # is a close-up's token in the box?

    def boxes(self, rgb: Rgb, frame: Box, threshold: float, survey: Sequence[View] = ()) -> list[tuple[Box, float]]:
        """The surest first. Boxes are in `frame`, of which `rgb` is a picture at any size."""
        survey = survey or tiles(rgb, frame, self.recipe.model, self.recipe.across)
        looked: list[tuple[Box, float]] = []
        places = self.places(survey, frame, threshold**2)  # no less likely place can reach the threshold
        for place, likelihood in places:
            if not any(_holds_middle(box, place) for box, sureness in looked if sureness >= threshold):
                box, sureness = self._look_closely(rgb, frame, place)
                looked.append((box, (likelihood * sureness) ** 0.5))
        return _apart([each for each in looked if each[1] >= threshold and min(each[0].size) >= 8])

    def places(self, survey: Sequence[View], frame: Box, least: float) -> list[tuple[Box, float]]:
        found = []
        for view in survey:
            likelihood = expit(self._read("middle", view.tokens)[..., 0])
            peaks = (likelihood >= cv2.dilate(likelihood, np.ones((3, 3), np.uint8))) & (likelihood >= least)
            sizes = np.exp(self._read("size", view.tokens[peaks]).clip(0, 5)) * view.cell
            for centre, size, value in zip(view.centres[peaks], sizes, likelihood[peaks], strict=True):
                found.append((Box.between(*(centre - size / 2), *(centre + size / 2)) & frame, float(value)))
        return _apart([each for each in found if each[0].area])[:MOST_PLACES]

    def _look_closely(self, rgb: Rgb, frame: Box, box: Box) -> tuple[Box, float]:
        for _ in range(MOST_LOOKS):
            view, before = close_up(rgb, frame, self.recipe.model, box), box
            size = (view.tokens.shape[1] * FINENESS, view.tokens.shape[0] * FINENESS)
            inside = resize(expit(self._read("inside", view.tokens)[..., 0]), size).clip(0, 1)
            best = _best_box(inside - AT_THE_SIDE, box.seen_in(view.box, size))
            if not best.area:
                return box, 0.0
            box = best.seen_in(Box(0, 0, *size), view.box.size)
            box = box._replace(x=box.x + view.box.x, y=box.y + view.box.y)
            if min(box.size) < 8 or box.iou(before) >= SETTLED:
                break
        core = inside[best.slices][best.height // 4 :, best.width // 4 :][: best.height // 2 + 1, : best.width // 2 + 1]
        return box, float(np.clip(2 * core.mean() - 1, 0, 1)) ** 2

    def _read(self, probe: str, tokens: Floats) -> Floats:
        weights = runtime.to_array(self.get_buffer(probe))
        return tokens @ weights[:-1] + weights[-1]


def _best_box(gains: np.ndarray, start: Box) -> Box:
    """The box with the greatest sum among those that reach into the middle of `start`."""
    rows, columns = gains.shape
    sums = cv2.integral(gains).astype(np.float32)
    x, y = start.x + start.width / 2, start.y + start.height / 2
    lefts, rights = (
        np.arange(min(int(x + start.width / 4), columns - 1) + 1),
        np.arange(max(1, int(x - start.width / 4)), columns + 1),
    )
    tops, bottoms = (
        np.arange(min(int(y + start.height / 4), rows - 1) + 1),
        np.arange(max(1, int(y - start.height / 4)), rows + 1),
    )
    bands = sums[bottoms][None] - sums[tops][:, None]  # top x bottom x column
    bands[tops[:, None] >= bottoms] = 0
    totals = bands[:, :, None, rights] - bands[:, :, lefts, None]
    totals[:, :, lefts[:, None] >= rights] = 0
    top, bottom, left, right = map(int, np.unravel_index(totals.argmax(), totals.shape))
    return Box.between(lefts[left], tops[top], rights[right], bottoms[bottom]) if totals.max() > 0 else Box(0, 0, 0, 0)


def _holds_middle(box: Box, other: Box) -> bool:
    return box.x <= other.x + other.width / 2 <= box.right and box.y <= other.y + other.height / 2 <= box.bottom


def _apart(found: list[tuple[Box, float]]) -> list[tuple[Box, float]]:
    kept: list[tuple[Box, float]] = []
    for box, confidence in sorted(found, key=lambda each: -each[1]):
        if all((box & other).area < SAME_OBJECT * min(box.area, other.area) for other, _ in kept):
            kept.append((box, confidence))
    return kept
