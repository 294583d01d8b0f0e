"""Turns raw descriptors into short codes, with projections learned from a catalog's coats but not its names."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from reid_core.arrays import Floats
from reid_core.geometry import size_of
from reid_core.methods.base import unit
from reid_core.methods.patches.descriptors import Coat, Pose, Samples, sample
from reid_core.methods.patches.index import learn_words

PATTERN_CHANNELS, PLACE_CHANNELS = 48, 16
PLACE_WEIGHT = 0.45  # of the token under a patch, which keeps a shoulder from matching a rump
GALLERY_STEP = 6


@dataclass(frozen=True, eq=False)
class Codebook:
    pattern_mean: Floats
    pattern_axes: Floats
    place_mean: Floats
    place_axes: Floats
    words: Floats
    any_way_up: np.ndarray = field(default_factory=lambda: np.array([False]))

    def vectors(self, samples: Samples, coat: Coat, tokens: np.ndarray) -> Floats:
        pattern = unit((samples.descriptors - self.pattern_mean) @ self.pattern_axes)
        place = unit(_tokens_at(samples.points, coat, (tokens - self.place_mean) @ self.place_axes))
        return unit(np.hstack([pattern, PLACE_WEIGHT * place]))


def learn_codebook(animals: Sequence[tuple[Coat, np.ndarray]], gallery_size: int) -> Codebook:
    """`animals` is a sample of the gallery: each one's coat and token grid."""
    random = np.random.default_rng(0)
    upright = [sample(coat, GALLERY_STEP, Pose()) for coat, _ in animals]
    descriptors = np.concatenate([each.descriptors[::3] for each in upright])
    places = np.concatenate(
        [_tokens_at(each.points[::9], *animal) for each, animal in zip(upright, animals, strict=True)]
    )
    # Whitening by how one spot's descriptor changes with the pose leaves the directions that survive it.
    changes = np.concatenate(
        [_pose_changes(coat, each, random) for (coat, _), each in zip(animals, upright, strict=True)]
    )
    variances, axes = np.linalg.eigh(_scatter(changes))
    steady = axes / np.sqrt(variances + 0.3 * variances.mean() + 1e-9)
    pattern_mean, place_mean = (values.sum(0) / max(1, len(values)) for values in (descriptors, places))
    pattern_axes = steady @ _main_axes((descriptors - pattern_mean) @ steady, PATTERN_CHANNELS)
    place_axes = _main_axes(places - place_mean, PLACE_CHANNELS)
    book = Codebook(pattern_mean, pattern_axes.astype(np.float32), place_mean, place_axes, np.zeros(0, np.float32))
    vectors = [book.vectors(each, *animal) for each, animal in zip(upright, animals, strict=True)]
    spare = unit(np.ones((1, PATTERN_CHANNELS + PLACE_CHANNELS)))  # for coats too thin to hold a patch
    return replace(
        book, words=learn_words(np.concatenate([*vectors, spare]), min(4096, int(45 * gallery_size**0.5)), random)
    )


def _pose_changes(coat: Coat, upright: Samples, random: np.random.Generator) -> Floats:
    width, scale, degrees = random.normal(0, (0.12, 0.1, 8))
    posed = sample(coat, 10, Pose(np.exp(width), np.exp(scale), degrees))
    grid = np.full(np.array(coat.pattern.shape) // GALLERY_STEP + 2, -1)
    grid[tuple(np.rint(upright.points / GALLERY_STEP).astype(int).T[::-1])] = np.arange(len(upright.points))
    twins = grid[tuple(np.rint(posed.points / GALLERY_STEP).astype(int).T[::-1])]
    return posed.descriptors[twins >= 0] - upright.descriptors[twins[twins >= 0]]


def _tokens_at(points: Floats, coat: Coat, grid: np.ndarray) -> Floats:
    if not len(points):
        return np.zeros((0, grid.shape[2]), np.float32)
    where = (points / size_of(coat.pattern) * size_of(grid) - 0.5).astype(np.float32)
    return cv2.remap(grid.astype(np.float32), where[None], None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[0]


def _scatter(centred: np.ndarray) -> np.ndarray:
    return (centred.T @ centred).astype(np.float64) / max(1, len(centred))


def _main_axes(centred: np.ndarray, count: int) -> Floats:
    return np.linalg.eigh(_scatter(centred))[1][:, : -count - 1 : -1].astype(np.float32)
