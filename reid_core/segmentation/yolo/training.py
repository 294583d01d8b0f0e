"""Trains a YOLO on marked photos."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from reid_core.learning.training.loop import run_steps
from reid_core.learning.training.watching import Run
from reid_core.models import runtime
from reid_core.models.networks import Lesson
from reid_core.segmentation.marked import MarkedPhoto, object_shares
from reid_core.segmentation.yolo.network import YoloNetwork
from reid_core.segmentation.yolo.recipe import STRIDE, YoloRecipe
from reid_core.segmentation.yolo.starts import start_of
from reid_core.segmentation.yolo.windows import Windows

USUAL_OBJECT = 56  # pixels, as the network sees it
SIDES = 192, 1280
PRETRAINED_RATE = 0.25  # of the learning rate, for weights that came with the start
MASK_STRIDE = 4


def train_yolo(
    photos: Sequence[MarkedPhoto],
    recipe: YoloRecipe,
    run: Run,
    validate: Callable[[YoloNetwork], float] = lambda network: 0.0,
) -> YoloNetwork:
    """Needs no catalog. For one class per individual, from plain arrays and boxes:

        photos = [MarkedPhoto(rgb, Box(0, 0, width, height), boxes, classes), ...]  # classes count from 0
        network = train_yolo(photos, replace(NAMES_RECIPE, individuals="a,b,c", steps=400), Run(minutes=3))
        for sighting in network.sightings(rgb, Box(0, 0, width, height), threshold=0.5):
            sighting.box, sighting.scores  # a score for each of a, b and c

    A photo may be a crop that its box fills: it is then learned at many sizes.
    """
    definition, weights = start_of(recipe, run.progress)
    suited = np.clip(USUAL_OBJECT / np.median(object_shares(photos)), *SIDES)
    recipe = replace(recipe, layers=json.dumps(definition), side=recipe.side or round(suited / STRIDE) * STRIDE)
    torch.manual_seed(run.seed)
    network = YoloNetwork(recipe)
    shapes = {name: each.shape for name, each in network.yolo.state_dict().items()}
    weights = {name: each for name, each in weights.items() if shapes.get(name) == each.shape}
    network.yolo.load_state_dict(weights, strict=False)
    stem = network.yolo.model[0].m[:5] if network.on_resnet and weights else torch.nn.Identity()
    stem.requires_grad_(False)  # its edges and textures suit any animal, and cost most to learn
    facts = (recipe, run.seed, [(each.frame, each.boxes, each.classes) for each in photos])
    lesson = YoloLesson(network, Windows(photos, recipe), set(weights))
    run_steps(lesson, recipe, lambda: validate(network), run, hashlib.sha256(repr(facts).encode()).hexdigest())
    stem.requires_grad_(True)  # so that the model's file holds all its weights
    return network.eval()


class YoloLesson(Lesson):
    def __init__(self, network: YoloNetwork, windows: Windows, pretrained: set[str]) -> None:
        super().__init__()
        self.network, self._windows, self._pretrained = network, windows, pretrained
        self._loss = network.yolo.init_criterion()

    def forward(self, random: np.random.Generator) -> torch.Tensor:
        recipe = self.network.recipe
        windows = [self._windows.draw(random) for _ in range(recipe.batch)]
        rows = [
            (at, number, box.x + box.width / 2, box.y + box.height / 2, *box.size)
            for at, window in enumerate(windows)
            for box, number in zip(window.boxes, window.classes, strict=True)
        ]
        table = torch.tensor(rows, dtype=torch.float32, device=runtime.DEVICE).reshape(-1, 6)
        cells = slice(MASK_STRIDE // 2, None, MASK_STRIDE)
        masks = torch.from_numpy(np.stack([window.owners[cells, cells] for window in windows]))
        batch = {"batch_idx": table[:, 0], "cls": table[:, 1], "bboxes": table[:, 2:] / recipe.window, "masks": masks}
        output = self.network([window.rgb for window in windows])
        with torch.autocast("cpu", enabled=False):
            return self._loss(output, batch | {"sem_masks": torch.zeros_like(masks)})[0].sum() / recipe.batch

    def parameter_groups(self, learning_rate: float) -> list[dict[str, Any]]:
        learning = [(name, each) for name, each in self.network.yolo.named_parameters() if each.requires_grad]
        groups = (
            ([each for name, each in learning if name in self._pretrained], PRETRAINED_RATE * learning_rate),
            ([each for name, each in learning if name not in self._pretrained], learning_rate),
        )
        return [{"params": parameters, "lr": rate} for parameters, rate in groups if parameters]
