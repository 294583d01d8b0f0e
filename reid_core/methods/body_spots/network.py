"""Embeds patches. The convolutions run once over a whole picture, and each patch is read from their output."""

from collections.abc import Sequence

import cv2
import numpy as np
import timm
import torch
from safetensors.torch import load_file

from reid_core.arrays import Floats
from reid_core.methods.body_spots.recipe import SpotRecipe
from reid_core.methods.patches.descriptors import Pose
from reid_core.models import runtime
from reid_core.models.hub import RESNET_WEIGHTS, model_folder
from reid_core.models.networks import Network, predicting

CELLS = 3  # across a patch
COPIES_ALL_ROUND = 7
SIZE_STEP = 16  # pixels; convolutions are quicker on a size that they have met before
GREY_MEAN, GREY_DEVIATION = 60, 50


class PatchNetwork(Network):
    any_way_up: torch.Tensor  # whether the catalog's animals lie in any direction; the lesson finds out

    def __init__(self, recipe: SpotRecipe) -> None:
        super().__init__(recipe)
        resnet = timm.create_model("resnet18", zero_init_last=False)
        if recipe.pretrained:
            resnet.load_state_dict(load_file(model_folder(RESNET_WEIGHTS) / "model.safetensors"))
        self.convolutions = torch.nn.Sequential(*list(resnet.children())[: 4 + recipe.stages])
        self.convolutions.to(memory_format=torch.channels_last)
        self.reduction = 2 ** (recipe.stages + 1)
        self.head = torch.nn.Sequential(
            torch.nn.Linear(16 * self.reduction * CELLS**2, recipe.dimensions, bias=False),
            torch.nn.BatchNorm1d(recipe.dimensions, affine=False),
        )
        self.register_buffer("any_way_up", torch.tensor(False))
        self.to(runtime.DEVICE)

    def poses(self) -> list[Pose]:
        """Of the copies whose features are summed."""
        if self.any_way_up:
            return [Pose(degrees=360 * copy / COPIES_ALL_ROUND) for copy in range(COPIES_ALL_ROUND)]
        copies, spread, stretch = self.recipe.copies, self.recipe.spread, self.recipe.stretch
        turned = [Pose(degrees=spread * (2 * copy - copies + 1) / max(copies - 1, 1)) for copy in range(copies)]
        return turned + ([Pose(width=1 / stretch), Pose(width=stretch)] if stretch > 1 else [])

    def forward(self, pictures: Sequence[np.ndarray], centres: Sequence[Floats], poses: Sequence[Pose]) -> torch.Tensor:
        """A unit vector for each centre of each picture. The sum is scaled, so that training may use fewer copies."""
        summed = torch.stack([self._patches(pictures, centres, pose) for pose in poses]).mean(0)
        return torch.nn.functional.normalize(self.head(summed).float())

    def embed(self, picture: np.ndarray, centres: Floats) -> Floats:
        with predicting():
            return runtime.to_array(self([picture], [centres], self.poses()))

    def _patches(self, pictures: Sequence[np.ndarray], centres: Sequence[Floats], pose: Pose) -> torch.Tensor:
        side, linear = self.recipe.input_side, cv2.getRotationMatrix2D((0, 0), pose.degrees, 1)[:, :2] * (pose.width, 1)
        turned = [each @ linear.T for each in centres]
        extent = np.max([np.ptp(each, axis=0) for each in turned], axis=0) + side
        size = (np.rint(extent / SIZE_STEP).astype(int) * SIZE_STEP).tolist()
        shifts = [(size - each.min(0) - each.max(0)) / 2 for each in turned]
        cut = np.stack(
            [
                np.atleast_3d(cv2.warpAffine(picture, np.c_[linear, shift], size))
                for picture, shift in zip(pictures, shifts, strict=True)
            ]
        )
        pixels = (torch.from_numpy(cut).to(runtime.DEVICE).float() - GREY_MEAN) / GREY_DEVIATION
        maps = self.convolutions(pixels.expand(-1, -1, -1, 3).contiguous().permute(0, 3, 1, 2))
        offsets = (np.dstack(np.meshgrid(*[np.arange(CELLS)] * 2)).reshape(-1, 2) - (CELLS - 1) / 2) * side / CELLS
        places = np.concatenate([each + shift for each, shift in zip(turned, shifts, strict=True)])[:, None] + offsets
        owners = np.repeat(np.arange(len(centres)), [len(each) * CELLS**2 for each in centres])
        return read_maps(maps, owners, places.reshape(-1, 2) / self.reduction).reshape(len(places), -1)


def read_maps(maps: torch.Tensor, owners: np.ndarray, places: np.ndarray) -> torch.Tensor:
    """Bilinear samples at x, y of each owner's map. On a CPU this is several times quicker than `grid_sample`."""
    _, channels, height, width = maps.shape
    corners = np.floor(places)[:, None] + [(0, 0), (1, 0), (0, 1), (1, 1)]
    weights = (1 - np.abs(corners - places[:, None])).prod(2).astype(np.float32)
    columns, rows = corners.clip(0, (width - 1, height - 1)).astype(np.int64).transpose(2, 0, 1)
    return torch.nn.functional.embedding_bag(
        torch.from_numpy((owners[:, None] * height + rows) * width + columns).to(maps.device),
        maps.permute(0, 2, 3, 1).reshape(-1, channels).float(),
        per_sample_weights=torch.from_numpy(weights).to(maps.device),
        mode="sum",
    )
