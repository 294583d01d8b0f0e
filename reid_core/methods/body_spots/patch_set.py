"""One animal's patch embeddings, the PCA that shortens them, and their evidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import cv2
import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.geometry import resize_mask, size_of
from reid_core.methods.base import stretched, unit
from reid_core.methods.body_spots.cutting import inner, patch_grid, picture_of
from reid_core.methods.body_spots.recipe import SpotRecipe
from reid_core.patterns import at_body_scale
from reid_core.segmentation.chip import Chip

if TYPE_CHECKING:
    from reid_core.methods.body_spots.network import PatchNetwork

FITTING_SAMPLE = 12_000  # patches
HEAT_SIDE = 48


@dataclass(frozen=True, eq=False)
class PatchSet:
    codes: NDArray[np.int8]  # each patch's embedding, at a length of its own
    cells: NDArray[np.int16]  # column and row in the grid of patches
    places: Floats  # x, y, as fractions of the chip


@dataclass(frozen=True, eq=False)
class Projection:
    mean: Floats
    axes: Floats

    def project(self, codes: NDArray[np.int8]) -> Floats:
        return unit((unit(codes.astype(np.float32)) - self.mean) @ self.axes)


def describe_patches(chip: Chip, network: "PatchNetwork") -> PatchSet:
    recipe, (rgb, mask) = network.recipe, at_body_scale(chip.rgb, chip.mask)
    picture = picture_of(rgb, mask, recipe)
    cells, centres = patch_grid(inner(resize_mask(mask, size_of(picture)), recipe.rim), recipe.stride)
    return PatchSet(to_bytes(network.embed(picture, centres)), cells, (centres / size_of(picture)).astype(np.float32))


def to_bytes(vectors: Floats) -> NDArray[np.int8]:
    """Keeps each vector's direction."""
    return np.rint(127 * vectors / (np.abs(vectors).max(1, keepdims=True) + 1e-9)).astype(np.int8)


def sample_codes(animals: Sequence[PatchSet]) -> NDArray[np.int8]:
    random, each = np.random.default_rng(0), -(-FITTING_SAMPLE // len(animals))
    return np.concatenate([random.permutation(animal.codes)[:each] for animal in animals])


def learn_projection(codes: NDArray[np.int8], recipe: SpotRecipe) -> Projection:
    """Without PCA, or with too few patches for it, the first dimensions are kept as they are."""
    from sklearn.decomposition import PCA

    vectors, length = unit(codes.astype(np.float32)), codes.shape[1]
    if not recipe.components or len(np.unique(codes[:, :8], axis=0)) <= recipe.components:
        return Projection(np.zeros(length, np.float32), np.eye(length, recipe.components or length, dtype=np.float32))
    pca = PCA(recipe.components, svd_solver="covariance_eigh").fit(vectors)
    spreads = np.sqrt(pca.explained_variance_ + 1e-3 * pca.explained_variance_[0])
    return Projection(pca.mean_, (pca.components_.T / spreads**recipe.whitening).astype(np.float32))


def painted(patches: PatchSet, values: np.ndarray) -> Floats:
    """Each patch's value around its centre, on a map of the chip that is cold away from all patches."""
    grid = np.dstack(np.meshgrid(*[(np.arange(HEAT_SIDE) + 0.5) / HEAT_SIDE] * 2))
    steps = np.ptp(patches.cells, axis=0)
    pitch = np.where(steps > 0, np.ptp(patches.places, axis=0) / np.maximum(steps, 1), 0.25)
    distances = np.abs((grid[:, :, None] - patches.places) / np.maximum(pitch, 1 / HEAT_SIDE)).max(3)
    heat = np.where(distances.min(2) <= 1, values[distances.argmin(2)], 0).astype(np.float32)
    return np.clip(cv2.GaussianBlur(heat, (0, 0), 1), 0, 1)


def alike_between(own: PatchSet, other: PatchSet, projection: Projection) -> Callable[[float, float], Floats]:
    """The similarity heatmap of the query's patch under a point."""
    likeness = projection.project(own.codes) @ projection.project(other.codes).T

    def alike(x: float, y: float) -> Floats:
        row = likeness[np.linalg.norm(own.places - (x, y), axis=1).argmin()]
        return stretched(painted(other, stretched(row, float(np.median(row))) ** 2))

    return alike
