"""Each row of the locally aware head learns to name the individual."""

from typing import Any

import numpy as np
import torch
from pytorch_metric_learning.losses import NormalizedSoftmaxLoss
from torch import Tensor, nn

from reid_core.methods.catla.network import CatlaNetwork, locally_aware
from reid_core.methods.trained import Course
from reid_core.methods.whole_views import drawn_animals, relit, shaken_corners, tilt_among
from reid_core.models import runtime
from reid_core.models.networks import Lesson

SHAKE = 0.15
TEMPERATURE = 0.1
MOST_VIEWS = 12  # of one animal
CLASSIFIER_RATE = 100  # times the network's: the classifiers start from nothing


class CatlaLesson(Lesson):
    """A view passes through the frozen layers when it is first drawn, so there is nothing to prepare."""

    def __init__(self, network: CatlaNetwork, course: Course) -> None:
        super().__init__()
        self.network, self.course = network, course
        recipe, classes = network.recipe, int(course.individuals.max()) + 1
        self.centre = nn.BatchNorm1d(recipe.rows * network.channels, affine=False, track_running_stats=False)
        self.classifiers = nn.ModuleList(
            NormalizedSoftmaxLoss(classes, network.channels, TEMPERATURE, weight_init_func=_faint)
            for _ in range(recipe.rows)
        )
        self._views_each = int(np.clip(round(recipe.views / len(course.chips)), 1, MOST_VIEWS))
        self._tilt = tilt_among([chip.mask for chip in course.chips])
        self._views: dict[tuple[int, int], Tensor] = {}

    def forward(self, random: np.random.Generator) -> Tensor:
        recipe = self.network.recipe
        animals = drawn_animals(self.course.individuals, recipe.batch, random)
        views = torch.cat([self._view(animal, int(random.integers(self._views_each))) for animal in animals.tolist()])
        rows = locally_aware(self.network(views), recipe.rows, recipe.global_share)
        rows = self.centre(rows.flatten(1)).view_as(rows)
        names = torch.from_numpy(self.course.individuals[animals]).to(runtime.DEVICE)
        with torch.autocast("cpu", enabled=False):
            return torch.stack([loss(rows[:, row], names) for row, loss in enumerate(self.classifiers)]).mean()

    def parameter_groups(self, learning_rate: float) -> list[dict[str, Any]]:
        return [
            {"params": [each for each in self.network.parameters() if each.requires_grad], "lr": learning_rate},
            {"params": list(self.classifiers.parameters()), "lr": CLASSIFIER_RATE * learning_rate},
        ]

    def _view(self, animal: int, number: int) -> Tensor:
        if (animal, number) not in self._views:
            random = np.random.default_rng([self.course.seed, animal, number])
            corners = shaken_corners(random, SHAKE, self._tilt)
            if self.course.settings.profile == "face" and number % 2:  # a face, unlike a flank, is nearly symmetric
                corners *= -1, 1
            view = relit(self.network.view(self.course.chips[animal], corners), random)
            self._views[animal, number] = self.network.through_trunk(view)[-1]
        return self._views[animal, number]


def _faint(weights: Tensor) -> None:
    nn.init.normal_(weights, std=0.01)
