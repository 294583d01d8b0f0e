"""The network learns to name the individual from its pattern, by a margin in angle."""

import cv2
import numpy as np
import torch
from pytorch_metric_learning.losses import SphereFaceLoss
from torch import Tensor, nn

from reid_core.arrays import Rgb
from reid_core.methods.pattern_softmax.network import SoftmaxNetwork
from reid_core.methods.pattern_softmax.picture import Picture, picture_of
from reid_core.methods.pattern_softmax.recipe import DIMENSIONS
from reid_core.methods.trained import Course
from reid_core.methods.whole_views import drawn_animals, relit, shaken_corners, tilt_among
from reid_core.models import runtime
from reid_core.models.networks import Lesson

BEND = 0.025  # of the side
HIDDEN_ABOVE = 0.9  # standard deviations of smooth noise: about a sixth of a view


class EasedSphereFace(SphereFaceLoss):
    """With the lambda of SphereFace's own training, without which a margin of 4 does not converge."""

    def __init__(self, classes: int, dimensions: int, margin: int, easing: float) -> None:
        super().__init__(classes, dimensions, margin, weight_init_func=lambda each: nn.init.normal_(each, std=0.01))
        self.easing = easing

    def modify_cosine_of_target_classes(self, cosine: Tensor) -> Tensor:
        return (self.easing * cosine + super().modify_cosine_of_target_classes(cosine)) / (1 + self.easing)


class SoftmaxLesson(Lesson):
    """A pattern is extracted when its animal is first drawn, so there is nothing to prepare."""

    def __init__(self, network: SoftmaxNetwork, course: Course) -> None:
        super().__init__()
        self.network, self.course = network, course
        classes = int(course.individuals.max()) + 1
        self.loss = EasedSphereFace(classes, DIMENSIONS, network.recipe.margin, network.recipe.easing)
        self._tilt = tilt_among([chip.mask for chip in course.chips])
        self._pictures: dict[int, Picture] = {}

    def forward(self, random: np.random.Generator) -> Tensor:
        animals = drawn_animals(self.course.individuals, self.network.recipe.batch, random)
        vectors = self.network([self._view(animal, random) for animal in animals.tolist()])
        with torch.autocast("cpu", enabled=False):
            return self.loss(vectors, torch.from_numpy(self.course.individuals[animals]).to(runtime.DEVICE))

    def _view(self, animal: int, random: np.random.Generator) -> Rgb:
        recipe = self.network.recipe
        if animal not in self._pictures:
            self._pictures[animal] = picture_of(self.course.chips[animal], recipe)
        view = self._pictures[animal].view(recipe.side, shaken_corners(random, recipe.shake, self._tilt))
        return relit(_bent_and_hidden(view, random), random)


def _bent_and_hidden(view: Rgb, random: np.random.Generator) -> Rgb:
    """Skin moves with the pose, and bushes and poor masks hide parts of it."""
    side = len(view)
    field = cv2.resize(random.standard_normal((4, 4, 3), np.float32), (side, side), interpolation=cv2.INTER_CUBIC)
    places = np.indices((side, side), np.float32)[::-1].transpose(1, 2, 0) + BEND * side * field[..., :2]
    return cv2.remap(view, places, None, cv2.INTER_LINEAR) * (field[..., 2:] < HIDDEN_ABOVE)
