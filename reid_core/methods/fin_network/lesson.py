"""Sets of views of real and invented fins, under a squared soft-plus loss."""

import numpy as np
import torch
from torch.nn import functional

from reid_core.arrays import Floats
from reid_core.methods.fin_network.hyperbolic import cosh_of_distances
from reid_core.methods.fin_network.network import FinNetwork
from reid_core.methods.fin_network.samples import PIXELS, RING, STEPS, Strip, at_standard_length
from reid_core.methods.trained import Course
from reid_core.models import runtime
from reid_core.models.networks import Lesson
from reid_core.parallel import in_parallel
from reid_core.patterns.fin.edge import edge_of

SHARPNESS = 4.0  # of the soft-plus
GAINS_A_NOTCH = 0.3  # the share of views


class FinLesson(Lesson):
    def __init__(self, network: FinNetwork, course: Course) -> None:
        super().__init__()
        self.network = network
        self.strips = list(
            in_parallel(
                lambda chip: Strip.of(chip.rgb, edge_of(chip, course.settings)),
                course.chips,
                "Tracing",
                course.progress,
            )
        )
        self.photos = [np.flatnonzero(course.individuals == each) for each in np.unique(course.individuals)]

    def forward(self, random: np.random.Generator) -> torch.Tensor:
        recipe, views = self.network.recipe, []
        chosen = np.resize(random.permutation(len(self.photos)), recipe.individuals)
        for turn, individual in enumerate(chosen):
            photos, notches = np.resize(random.permutation(self.photos[individual]), recipe.views), np.zeros(PIXELS)
            if turn >= len(self.photos) or random.random() < recipe.invented:
                photos, notches = photos[:1].repeat(recipe.views), _notches(random, int(random.integers(6, 24)))
            views += [_view(self.strips[at], notches, random) for at in photos]
        with torch.autocast("cpu", enabled=False):  # distances near the ball's rim need every bit
            points = self.network(torch.from_numpy(np.stack(views)).to(runtime.DEVICE))
            return squared_soft_plus(points, torch.arange(len(views)).to(points.device) // recipe.views, recipe.margin)


def squared_soft_plus(points: torch.Tensor, individuals: torch.Tensor, margin: float) -> torch.Tensor:
    """The mean over every anchor, other view of its individual, and view of another."""
    distances, same = torch.acosh(cosh_of_distances(points, points)), individuals[:, None] == individuals
    anchors, positives = (same & ~torch.eye(len(same), dtype=torch.bool, device=same.device)).nonzero().T
    excess = distances[anchors, positives][:, None] - distances[anchors] + margin
    return (functional.softplus(excess, SHARPNESS) ** 2)[~same[anchors]].mean()


def _notches(random: np.random.Generator, count: int) -> np.ndarray:
    widths = random.uniform(1.5, 7, count)
    offsets = (np.arange(PIXELS)[:, None] - random.uniform(0, PIXELS, count)) / widths
    return -np.exp(-(offsets**2)) @ (widths * random.uniform(0.2, 0.9, count))


def _view(strip: Strip, notches: np.ndarray, random: np.random.Generator) -> Floats:
    """From another angle, in other light, and with other end points."""
    notches = notches * random.uniform(0.6, 1.3) + _notches(random, int(random.random() < GAINS_A_NOTCH))
    ring = RING @ (np.eye(2) + random.normal(0, 0.12, (2, 2))) + random.normal(0, 0.4, 2)
    even = np.linspace(0, 1, STEPS)
    tip, base, bow = random.normal((0, 1, 0), (0.02, 0.08, 0.02))
    colours = at_standard_length(strip.colours(ring, notches), tip + (base - tip) * even + bow * np.sin(np.pi * even))
    light = (np.eye(3) + random.normal(0, 0.25, (3, 3))) * random.choice([1, -1], p=[0.8, 0.2])
    noise = random.standard_normal(colours.shape, np.float32) * (random.uniform(0, 0.1) * colours.std())
    return (colours.reshape(-1, 3) @ light.astype(np.float32)).reshape(colours.shape) + noise.astype(np.float32)
