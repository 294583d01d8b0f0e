"""Photos of the practice herd. The same arguments always give the same picture, and always of the left flank."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from reid_core.arrays import Mask, Rgb
from reid_core.practice.anatomy import SIZE
from reid_core.practice.brushes import Size
from reid_core.practice.pose import Spot, draw_posed
from reid_core.practice.scenery import draw_savanna, relight

NAMES = tuple(f"Practice {name}" for name in ("Amber", "Basil", "Cleo", "Dune", "Echo", "Fern", "Gale", "Hazel"))
FRAME_SIZE = (1280, 720)


def draw_photo(individual: int, shot: int) -> tuple[Rgb, Mask]:
    """One animal that fills the picture like a crop, and its true mask. Any integer is an individual."""
    rng = _random_for([individual], shot)
    spot = Spot(x=rng.uniform(365, 385), y=rng.uniform(462, 476), scale=rng.uniform(0.88, 0.99))
    picture, (mask,) = _draw_scene([individual], [spot], SIZE, rng)
    return picture, mask


def draw_frame(individuals: Sequence[int], shot: int) -> tuple[Rgb, list[Mask]]:
    """A wide scene with up to three animals from left to right, and the visible part of each."""
    rng = _random_for(individuals, shot)
    spots = []
    for place in range(len(individuals)):
        nearness = 0.6 * (place % 2) + rng.uniform(0, 0.4)
        x = 40 + (FRAME_SIZE[0] - 60) * (place + rng.uniform(0.47, 0.53)) / len(individuals)
        spots.append(Spot(x, y=550 + 120 * nearness, scale=1.02 - 0.13 * len(individuals) + 0.14 * nearness))
    return _draw_scene(individuals, spots, FRAME_SIZE, rng)


def write_herd(folder: Path, individuals: int = 6, shots: int = 3) -> None:
    """Writes folder/NAME/NAME-1.jpg onwards, from shots 0 to `shots - 1`; later shots make unseen queries."""
    for individual in range(individuals):
        name = NAMES[individual] if individual < len(NAMES) else f"Practice {individual + 1}"
        (folder / name).mkdir(parents=True, exist_ok=True)
        for shot in range(shots):
            picture, _ = draw_photo(individual, shot)
            _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
            (folder / name / f"{name}-{shot + 1}.jpg").write_bytes(jpeg.tobytes())


def _random_for(individuals: Sequence[int], shot: int) -> np.random.Generator:
    return np.random.default_rng([number % 2**64 for number in (shot, *individuals, len(individuals))])


def _draw_scene(
    individuals: Sequence[int], spots: Sequence[Spot], size: Size, rng: np.random.Generator
) -> tuple[Rgb, list[Mask]]:
    picture = draw_savanna(size, spots, rng)
    owner = np.full(picture.shape[:2], -1, np.int8)
    for place in sorted(range(len(spots)), key=lambda place: spots[place].y):
        for layer in draw_posed(individuals[place], spots[place], size, rng):
            opacity = layer[..., 3].astype(np.float32) / 255
            picture = cv2.blendLinear(cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB), picture, opacity, 1 - opacity)
            owner[opacity > 0.5] = place
    picture = relight(picture, rng)
    cv2.putText(picture, "drawn", (12, size[1] - 12), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (255, 255, 255), 1, cv2.LINE_AA)
    return picture, [owner == place for place in range(len(spots))]
