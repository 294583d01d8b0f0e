"""Drawn animals, and the checks that the methods of one learned vector share."""

from functools import cache

import numpy as np
import torch

from reid_core.geometry import Box, Origin, Region, size_of
from reid_core.learning.training.trainer import holding, untrained
from reid_core.methods.base import View
from reid_core.methods.trained import Course
from reid_core.models.networks import learned_weights, mixed_precision
from reid_core.practice.herd import draw_photo
from reid_core.profiles import Settings
from reid_core.progress import silent
from reid_core.segmentation.chip import make_chip

SETTINGS = Settings("stripes")


def chip_of(rgb, mask):
    view = Box(0, 0, *size_of(rgb))
    return make_chip(Region(view, mask, Origin.MODEL), view, rgb, mask, SETTINGS.model)


@cache
def animal(individual):
    return chip_of(*draw_photo(individual, 0))


def odd_animals():
    """A speck, a sliver, and a picture of one pixel."""
    rgb = animal(0).rgb
    speck, sliver = np.zeros((2, *rgb.shape[:2]), bool)
    speck[5, 5] = sliver[40] = True
    return [chip_of(rgb, speck), chip_of(rgb, sliver), chip_of(rgb[:1, :1], np.ones((1, 1), bool))]


def new_lesson(kind, changes, chips):
    """Each chip is the one photo of an individual."""
    network = untrained(kind, kind.recipe("default", changes), SETTINGS, 0)
    return kind.lesson(network, Course(chips, np.arange(len(chips)), SETTINGS, 0, silent, lambda: False))


def loss_at(lesson, step):
    with mixed_precision():
        return lesson.train()(np.random.default_rng(step))


def teach(lesson, steps):
    optimiser = torch.optim.AdamW(lesson.parameter_groups(lesson.network.recipe.learning_rate), fused=True)
    losses = []
    for step in range(steps):
        optimiser.zero_grad()
        (loss := loss_at(lesson, step)).backward()
        optimiser.step()
        losses.append(loss.item())
    return losses


def reloaded(kind, network):
    fresh = untrained(kind, network.recipe, SETTINGS, 1)
    fresh.load_state_dict(learned_weights(network), strict=False)
    return fresh


def method_with(kind, network):
    return kind(holding(SETTINGS, kind.name, network.eval()))


def search(method, gallery, query):
    """The method with the gallery enrolled, and the query's scores."""
    features, individuals = [method.describe(chip) for chip in gallery], np.arange(len(gallery))
    fitted = method.using(method.fit(features, individuals))
    fitted = fitted.enrolled([fitted.encode(each) for each in features])
    return fitted, fitted.retrieve(fitted.describe(query), View(individuals, individuals >= 0))
