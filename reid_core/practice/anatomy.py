"""One zebra standing square, head to the left, painted as layers that a pose can move apart."""

from functools import cache, lru_cache

import cv2
import numpy as np

from reid_core.arrays import Floats, Grey
from reid_core.practice.brushes import blend, noise, pixel_grid, ramp, rounded_shape
from reid_core.practice.coat import draw_stripes

SIZE = (720, 500)
GROUND = 470
WHITE, BLACK = (240, 233, 218), (34, 29, 28)

# fmt: off
OUTLINES = {
    "trunk": (150, 78, 195, 88, 250, 135, 300, 166, 385, 176, 450, 166, 510, 159, 570, 178, 592, 235, 570, 290,
              490, 296, 440, 320, 370, 328, 300, 314, 250, 305, 228, 262, 214, 220, 180, 178, 150, 150, 135, 110),
    "head": (160, 78, 130, 76, 106, 100, 86, 142, 62, 178, 62, 200, 82, 212, 102, 204, 116, 184, 156, 170, 176, 130),
    "foreleg": (250, 230, 248, 290, 262, 335, 267, 368, 262, 386, 270, 402, 271, 432, 267, 446, 255, 470, 255, 471,
                286, 471, 286, 470, 285, 455, 292, 442, 286, 426, 286, 402, 291, 385, 290, 365, 304, 322,
                318, 270, 300, 225),
    "hindleg": (480, 200, 476, 270, 500, 312, 535, 348, 548, 374, 554, 400, 554, 432, 550, 446, 539, 470, 539, 471,
                570, 471, 570, 470, 569, 455, 576, 442, 570, 426, 572, 395, 582, 366, 569, 345, 568, 312,
                590, 262, 592, 215, 550, 175),
    "mane": (128, 84, 124, 62, 160, 50, 208, 62, 262, 112, 312, 168, 300, 180, 200, 130),
    "ear": (140, 96, 134, 66, 146, 30, 150, 28, 166, 56, 160, 92),
    "inner ear": (146, 86, 142, 66, 149, 42, 158, 60, 154, 84),
    "far ear": (124, 92, 110, 66, 112, 36, 116, 34, 136, 58, 140, 88),
    "tail": (560, 176, 594, 190, 612, 240, 616, 290, 628, 330, 620, 378, 616, 380, 602, 335, 605, 290,
             598, 240, 580, 205),
    "muzzle": (78, 150, 52, 180, 58, 214, 104, 218, 112, 186, 96, 172),
    "nostril": (70, 180, 67, 192, 76, 192, 80, 178),
    "eye": (109, 122, 116, 111, 129, 113, 123, 126),
    "glint": (116, 115, 119, 115, 119, 117, 116, 117),
}
# fmt: on


@lru_cache(maxsize=12)
def paint_layers(individual: int) -> tuple[Grey, Grey]:
    """The far legs and the rest of the animal, each height x width x RGBA."""
    coverage, markings, fur_light = _species_template()
    stripes = draw_stripes(individual, SIZE)
    white = np.asarray(WHITE, np.float32)[:, None, None]
    fur = blend(white, BLACK, np.clip(stripes * markings[0] + markings[1], 0, 1)) * fur_light
    far, near = (
        cv2.merge([*np.clip(fur * light, 0, 255).astype(np.uint8), (255 * alpha).astype(np.uint8)])
        for light, alpha in zip((0.72, 1.0), coverage, strict=True)
    )
    return far, near


@cache
def _species_template() -> tuple[tuple[Floats, Floats], tuple[Floats, Floats], Floats]:
    """What all individuals share: each layer's coverage, where stripes and solid black go, and the shading."""
    rng = np.random.default_rng(0)
    x, y = pixel_grid(SIZE)
    part = {name: rounded_shape(SIZE, corners) for name, corners in OUTLINES.items()}
    legs = np.maximum(part["foreleg"], part["hindleg"])
    body = np.maximum.reduce([part["trunk"], part["head"], legs])
    ears = np.maximum(part["ear"], part["far ear"] * (1 - body))
    bristles = noise(rng, SIZE, (2, 12))
    mane = ramp(_soften(part["mane"], 2.5) + 0.1 * bristles, 0.45, 0.65)
    whole = np.maximum.reduce([body, ears, mane, part["tail"]])

    belly = ramp(y, 295, 326) * ramp(x, 305, 330) * (1 - legs)
    striped = (1 - ears) * (1 - belly) * ramp(_soften(part["eye"], 5), 0.2, 0.06)
    solid = np.maximum.reduce([
        0.9 * mane * (1 - body) * (1 - ears) * ramp(_soften(part["mane"], 5), 0.95, 0.6),
        ears * ramp(y, 50, 42),
        0.75 * _soften(part["inner ear"], 1.5),
        0.88 * _soften(part["muzzle"], 4),
        ramp(_soften(part["eye"], 1), 0.1, 0.5) * (1 - part["glint"]),
        part["tail"] * ramp(y, 280, 310),
        0.92 * legs * ramp(y, 452, 457),
    ])  # fmt: skip

    # Inflate the outline into a relief, and light it from above.
    relief = 9 * _soften(body, 5) + 60 * _soften(body, 22) + 6 * _soften(legs * ramp(y, 200, 290), 7)
    relief += 7 * _soften(part["head"], 5) + 2 * _soften(ears, 2)
    slope_y, slope_x = np.gradient(relief)
    facing = (0.7 + 0.65 * slope_y + 0.25 * slope_x) / np.sqrt(1 + slope_x**2 + slope_y**2)
    light = (0.62 + 0.42 * facing) * (1 + 0.025 * bristles + 0.025 * noise(rng, SIZE, (2, 2)))
    light *= 1 - 0.7 * part["nostril"]
    return (legs * (y > 255), whole), (striped, solid), light


def _soften(shape: Floats, sigma: float) -> Floats:
    return cv2.GaussianBlur(shape, (0, 0), sigma)
