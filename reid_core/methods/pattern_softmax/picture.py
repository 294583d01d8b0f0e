"""What the network is shown of an animal: its pattern, and the part of it to look at."""

from dataclasses import dataclass

import cv2
import numpy as np

from reid_core.arrays import Floats, Mask, Rgb
from reid_core.geometry import Box, depth_of, size_of
from reid_core.methods.pattern_softmax.recipe import SoftmaxRecipe
from reid_core.methods.whole_views import CORNERS, view_of
from reid_core.patterns import at_body_scale
from reid_core.segmentation.chip import Chip

TRUNK_REACH = 1.7  # standard deviations
SMALLEST_SIDE = 16  # pixels


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: np.ndarray  # the whole chip: a grey pattern or a colour photo, black outside the mask
    box: Box

    def view(self, side: int, corners: np.ndarray = CORNERS) -> Rgb:
        view = view_of(self.pixels, self.box, side, corners)
        return view if view.ndim == 3 else cv2.cvtColor(view, cv2.COLOR_GRAY2RGB)

    def in_view(self, x: float, y: float) -> tuple[float, float]:
        """Fractions of the chip -> fractions of the view."""
        width, height = size_of(self.pixels)
        return (x * width - self.box.x) / self.box.width, (y * height - self.box.y) / self.box.height

    def on_chip(self, heat: Floats) -> Floats:
        """Heat over the view -> heat over the chip."""
        shift = np.array([[1, 0, self.box.x], [0, 1, self.box.y]], np.float32)
        return cv2.warpAffine(cv2.resize(heat, self.box.size), shift, size_of(self.pixels)).astype(np.float32)


def picture_of(chip: Chip, recipe: SoftmaxRecipe) -> Picture:
    rgb, mask = at_body_scale(chip.rgb, chip.mask)
    mask = mask if mask.any() else np.ones_like(mask)
    pixels = recipe.pattern_of(rgb, mask)
    return Picture(pixels, trunk_box(mask) if recipe.trunk_only else Box(*cv2.boundingRect(mask.astype(np.uint8))))


def trunk_box(mask: Mask) -> Box:
    """Thick parts count for more than thin ones, so that it hardly moves with the neck and legs."""
    moments = cv2.moments(depth_of(mask))
    x, y, across, down = (moments[name] / moments["m00"] for name in ("m10", "m01", "mu20", "mu02"))
    across, down = (max(TRUNK_REACH * variance**0.5, SMALLEST_SIDE / 2) for variance in (across, down))
    return Box.between(x + 0.5 - across, y + 0.5 - down, x + 0.5 + across, y + 0.5 + down)
