"""Where the body is light and where dark, compared at every rotation. For coats of a few large patches."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.geometry import fitted, resize, resize_mask, size_of
from reid_core.methods.base import Explanation, NothingToFit, Scores, Vector, VectorMethod, View, stretched
from reid_core.segmentation.chip import Chip

RINGS, SPOKES = 8, 48  # rings of equal area
BLUR = 0.04  # of the root of the body's area


class Blotches(VectorMethod[Vector, NothingToFit]):
    name = "blotches"
    title = "Light and dark patches"
    version = 2
    features_type, state_type = Vector, NothingToFit
    default_weights = (0.1, 0.1)  # the same tones, the same contrasts
    weight_spreads = (2.0, 2.0)
    reads_pattern = True

    def describe(self, chip: Chip) -> Vector:
        size = fitted(size_of(chip.rgb), 160)
        # Squared, so that sheen and shade on dark fur count for little beside white fur.
        tone = (cv2.cvtColor(resize(chip.rgb, size), cv2.COLOR_RGB2GRAY) / np.float32(255)) ** 2
        tone = cv2.GaussianBlur(tone, (0, 0), BLUR * np.sqrt(chip.mask.mean() * tone.size) + 0.1)
        points = (_disc(chip) * size - 0.5).astype(np.float32)
        return Vector(cv2.remap(tone, points, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).ravel())

    def fit(self, features: Sequence[Vector], individuals: NDArray[np.int64]) -> NothingToFit:
        return NothingToFit()

    def encode(self, features: Vector) -> Vector:
        return features

    def retrieve(self, query: Vector, view: View) -> Scores:
        own, count = query.vector, RINGS * SPOKES
        turned = np.stack(
            [*(_turned(own, turn) for turn in range(SPOKES)), np.full(count, 1 / count, np.float32)], axis=1
        )
        products, means = np.split(np.vstack([block @ turned for block in self.blocks]), [SPOKES], axis=1)
        energy = np.concatenate([np.einsum("ij,ij->i", block, block) for block in self.blocks]) + own @ own
        means = means[:, 0]
        distance = np.maximum(energy - 2 * products.max(1), 0)
        contrast_distance = np.maximum(distance - count * (means - own.mean()) ** 2, 0)
        contrast = energy - count * (means**2 + own.mean() ** 2)
        signals = -np.log(np.c_[distance / count + 0.002, contrast_distance / (contrast + 1) + 0.05])
        return Scores(signals.astype(np.float32), (own, products.argmax(1)))

    def explain(self, query: Chip, candidate: Chip, scores: Scores, row: int) -> Explanation:
        own, turn = scores.workings[0], int(scores.workings[1][row])
        other = self.vector(row)
        agreement = np.clip(1 - np.abs(_turned(own, turn) - other) / 0.15, 0, 1)  # as it lies on the candidate

        def alike(x: float, y: float) -> Floats:
            nearest = np.linalg.norm(_disc(query) - (x, y), axis=2).argmin()
            return stretched(_painted(candidate, _turned(np.arange(len(own)) == nearest, turn)))

        return Explanation(_painted(query, _turned(agreement, -turn)), _painted(candidate, agreement), alike)


def _disc(chip: Chip) -> np.ndarray:
    """Rings x spokes points, as fractions of the chip, on the ellipse that has the mask's second moments."""
    mask = resize_mask(chip.mask, size := fitted(size_of(chip.mask), 160))
    pixels = np.argwhere(mask if mask.sum() > 2 else np.ones((2, 2)))[:, ::-1] + 0.5
    variances, axes = np.linalg.eigh(np.cov(pixels.T))
    radii, angles = 2.1 * np.sqrt((np.arange(RINGS) + 0.5) / RINGS), np.arange(SPOKES) * 2 * np.pi / SPOKES
    circle = radii[:, None, None] * np.c_[np.cos(angles), np.sin(angles)]
    return (circle @ (axes * np.sqrt(np.abs(variances)) @ axes.T) + pixels.mean(0)) / size


def _turned(values: np.ndarray, turn: int) -> np.ndarray:
    return np.roll(values.reshape(RINGS, SPOKES), turn, axis=1).ravel()


def _painted(chip: Chip, values: np.ndarray) -> Floats:
    """The disc's values spread over the chip."""
    grid = np.dstack(np.meshgrid(*[(np.arange(32) + 0.5) / 32] * 2))
    nearest = np.linalg.norm(grid[:, :, None] - _disc(chip).reshape(-1, 2), axis=3).argmin(2)
    return cv2.GaussianBlur(values[nearest].astype(np.float32), (0, 0), 1)
