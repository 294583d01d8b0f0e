"""Bends the standing zebra into a pose and places it in a picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from reid_core.arrays import Grey
from reid_core.practice.anatomy import GROUND, paint_layers
from reid_core.practice.brushes import Size, pixel_grid, ramp

MIDDLE = 345  # x of the standing zebra's middle
NECK_BASE = (265, 215)
MESH = 4  # the warp is smooth, so it is worked out on every fourth pixel


@dataclass(frozen=True)
class Spot:
    """Where an animal stands: the ground under its middle, and its size against the standing zebra."""

    x: float
    y: float
    scale: float


def draw_posed(individual: int, spot: Spot, size: Size, rng: np.random.Generator) -> list[Grey]:
    """The animal's RGBA layers in a random pose, farthest first, each as large as the picture."""
    x, y = (MESH * axis + (MESH - 1) / 2 for axis in pixel_grid((size[0] // MESH, size[1] // MESH)))
    # Each step leads back from the picture towards the standing zebra.
    x, y = (x - spot.x) / spot.scale, (y - spot.y) / spot.scale
    x, y = _rotate(x, y, rng.uniform(-0.04, 0.04))
    turn = rng.uniform(-1, 1)
    depth = 1 + 0.00025 * turn * x
    x, y = MIDDLE + x * depth * (1 + 0.12 * abs(turn)), GROUND + y * depth
    x, y = x - NECK_BASE[0], y - NECK_BASE[1]
    x, y = _rotate(x, y, rng.uniform(-0.08, 0.4) * ramp(-x - 0.6 * y, -10, 130) * ramp(y, 130, 60))
    x, y = x + NECK_BASE[0], y + NECK_BASE[1]

    stride = rng.uniform(0.1, 0.24, 2) * rng.choice([-1, 1], 2)
    layers = []
    for layer, side in zip(paint_layers(individual), (-1, 1), strict=True):
        fore, hind = (side * stride).tolist()
        swing = fore + (hind - fore) * ramp(x, 370, 450)
        shift = swing * ramp(y, 250, 350) * (y - 270)
        map_x, map_y = (cv2.resize(axis.astype(np.float32), size) for axis in (x + shift, y))
        layers.append(cv2.remap(layer, map_x, map_y, cv2.INTER_LINEAR))
    return layers


def _rotate(x: np.ndarray, y: np.ndarray, angle: float | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    cos, sin = np.cos(angle), np.sin(angle)
    return x * cos - y * sin, x * sin + y * cos
