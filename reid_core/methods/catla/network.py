"""A pretrained transformer whose last layers become cross-attention blocks, and the locally aware head."""

from itertools import accumulate
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn

from reid_core.arrays import Floats, Rgb
from reid_core.geometry import Box, Origin, resize, size_of
from reid_core.methods.catla.attention import CrossPatchLayer, InnerPatchLayer, class_attention
from reid_core.methods.catla.recipe import GRID, CatlaRecipe
from reid_core.methods.whole_views import CORNERS, view_of
from reid_core.models import runtime
from reid_core.models.networks import Network, predicting
from reid_core.segmentation.chip import Chip

MEAN_DEPTHS = slice(6, None, 2)  # the sixth layer and every second one after it, while they are frozen


def locally_aware(tokens: Tensor, rows: int, global_share: float) -> Tensor:
    """Batch x rows x channels: the mean over each row of (token + lambda x class token) / (1 + lambda)."""
    return (tokens[:, 1:].unflatten(1, (rows, -1)).mean(2) + global_share * tokens[:, :1]) / (1 + global_share)


class CatlaNetwork(Network):
    def __init__(self, recipe: CatlaRecipe) -> None:
        super().__init__(recipe)
        model = runtime.load_network("AutoModel", recipe.backbone)
        layers = list(next(each for each in model.modules() if isinstance(each, nn.ModuleList)))
        frozen, taught = layers[: -2 * recipe.blocks], layers[-2 * recipe.blocks :]
        self.side, self.channels = GRID * model.config.patch_size, model.config.hidden_size
        self.levels = ((0.5,) * 3,) * 2 if model.config.model_type == "vit" else ()  # else those of ImageNet
        self.trunk = nn.Sequential(model.embeddings, *frozen).requires_grad_(False).to(runtime.FAST_TYPE)
        for layer in taught:
            layer.get_submodule("mlp").requires_grad_(recipe.train_mlps)
        self.layers, self.norm = nn.Sequential(), model.layernorm
        for pair in zip(taught[::2], taught[1::2], strict=True):
            if recipe.cross_attention:
                first, last = (InnerPatchLayer(layer, GRID, recipe.window) for layer in pair)
                self.layers.extend([first, CrossPatchLayer(self.channels, recipe.window), last])
            else:
                self.layers.extend(pair)
        self.to(runtime.DEVICE)
        # Validation and evidence see the same chips again and again, and the trunk's answer never changes.
        self._seen: WeakKeyDictionary[Chip, tuple[Tensor, list[Tensor]]] = WeakKeyDictionary()

    def forward(self, trunk_tokens: Tensor) -> Tensor:
        return self.norm(self.layers(trunk_tokens.float())).float()

    def view(self, chip: Chip, corners: np.ndarray = CORNERS) -> Rgb:
        """A rough mask may miss parts of the animal, so only a better one hides the background."""
        rgb = chip.rgb if chip.region.origin == Origin.ROUGH else chip.rgb * chip.mask[..., None]
        return view_of(rgb, Box(0, 0, *size_of(rgb)), self.side, corners)

    def through_trunk(self, view: Rgb) -> list[Tensor]:
        """The tokens after the embedding and after each frozen layer."""
        pixels = runtime.to_input(view, *self.levels)
        return list(accumulate(self.trunk, lambda tokens, layer: layer(tokens), initial=pixels))[1:]

    def summary_and_rows(self, chip: Chip) -> tuple[Floats, Floats]:
        """The summary is the class token, and the animal's mean token at some depths of the frozen layers."""
        with predicting():
            trunk_tokens, means = self._from_trunk(chip)
            tokens = self(trunk_tokens)
            rows = locally_aware(tokens, self.recipe.rows, self.recipe.global_share)
            return runtime.to_array(torch.stack([tokens[0, 0], *means])), runtime.to_array(rows[0])

    def grid_and_attention(self, chip: Chip) -> tuple[Floats, Floats]:
        """The last tokens, and where the class token looked in the last layer."""
        with predicting():
            before = self.layers[:-1](self._from_trunk(chip)[0].float())
            tokens, attention = self.norm(self.layers[-1](before)), class_attention(self.layers[-1], before)
            return runtime.to_array(tokens[0, 1:].reshape(GRID, GRID, -1)), runtime.to_array(attention.view(GRID, GRID))

    def _from_trunk(self, chip: Chip) -> tuple[Tensor, list[Tensor]]:
        if chip not in self._seen:
            depths = self.through_trunk(self.view(chip))
            cover = resize(chip.mask.astype(np.float32), (GRID, GRID)) + 1e-6
            weights = torch.from_numpy(cover.reshape(-1, 1)).to(runtime.DEVICE)
            normed = (nn.functional.layer_norm(each[0, 1:].float(), [self.channels]) for each in depths[MEAN_DEPTHS])
            self._seen[chip] = depths[-1], [(each * weights).mean(0) for each in normed]
        return self._seen[chip]
