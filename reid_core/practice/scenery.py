"""The savanna behind the practice herd, and the light that falls on it."""

from collections.abc import Sequence

import cv2
import numpy as np

from reid_core.arrays import Floats, Rgb
from reid_core.practice.brushes import Size, blend, noise, pixel_grid, ramp
from reid_core.practice.pose import Spot

DRY_GRASS, GREEN_GRASS = np.array((200, 172, 108)), np.array((134, 152, 82))


def draw_savanna(size: Size, spots: Sequence[Spot], rng: np.random.Generator) -> Rgb:
    """Sky, hills, bushes and grass, with a shadow on the ground at each spot."""
    half = (size[0] // 2, size[1] // 2)  # drawn small and enlarged, it looks out of focus
    x, y = pixel_grid(half)
    horizon = half[1] * rng.uniform(0.25, 0.5)
    grass = DRY_GRASS + rng.random() * (GREEN_GRASS - DRY_GRASS)

    def skyline(grain: int) -> Floats:
        return noise(rng, (half[0], 1), (grain, 2))

    scene = blend(np.array((128, 172, 216), np.float32)[:, None, None], (220, 228, 230), ramp(y, -20, horizon))
    scene = blend(
        scene, (248, 247, 244), 0.7 * ramp(noise(rng, half, (60, 14)) + 0.3 * noise(rng, half, (14, 6)), 0.2, 2)
    )
    scene = blend(scene, (152, 168, 184), ramp(y - horizon + 12 + 7 * skyline(80) + skyline(14), -1, 1))
    scene = blend(scene, grass, ramp(y - horizon, -1, 1))
    scene = blend(scene, (176, 146, 104), 0.5 * ramp(noise(rng, half, (60, 9)), 0, 2) * (y > horizon))
    leaves = noise(rng, half, (4, 3))
    bushes = ramp(y - horizon + 11 * skyline(22) + 1.8 * leaves, 0, 3) * ramp(y - horizon + leaves, 9, 5)
    scene = blend(scene, (84, 106, 66), bushes) * (1 + 0.09 * leaves * bushes)
    scene *= 1 + ramp(y, horizon, half[1]) * (0.05 * noise(rng, half, (1, 5)) + 0.04 * noise(rng, half, (12, 4)))
    for spot in spots:
        distance = ((2 * x - spot.x) / (260 * spot.scale)) ** 2 + ((2 * y - spot.y + 4) / (26 * spot.scale)) ** 2
        scene *= 1 - 0.42 * ramp(distance, 1.2, 0.3)

    picture = cv2.resize(cv2.merge(list(scene.clip(0, 255).astype(np.uint8))), size)
    _add_grass_blades(picture, 2 * horizon + 30, rng)
    return picture


def relight(picture: Rgb, rng: np.random.Generator) -> Rgb:
    """Exposure, a warm or cool cast, and shade that deepens towards one side."""
    height, width, _ = picture.shape
    cast = 1 + rng.uniform(-0.03, 0.08) * np.array((1, 0, -1.3))
    corners = rng.uniform(0.88, 1.08) * rng.uniform(0.84, 1.08, (2, 2, 1)) * cast
    gain = cv2.resize(corners.astype(np.float32), (width, height), interpolation=cv2.INTER_CUBIC)
    return cv2.multiply(picture, gain, dtype=cv2.CV_8U)


def _add_grass_blades(picture: Rgb, top: float, rng: np.random.Generator) -> None:
    height, width, _ = picture.shape
    roots = rng.uniform((0, top), (width, height), (130, 2)).repeat(5, axis=0)
    lengths = 3 + 16 * (roots[:, 1:] - top) / (height - top)
    tips = roots + lengths * rng.uniform((-0.6, -1), (0.6, -0.4), roots.shape)
    for root, tip in zip(roots.astype(int).tolist(), tips.astype(int).tolist(), strict=True):
        colour = picture[root[1], root[0] - 2] * rng.uniform(0.75, 1.2)
        cv2.line(picture, root, tip, colour.tolist(), 1, cv2.LINE_AA)
