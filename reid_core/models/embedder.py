"""Runs any transformers or timm image model, transformer or convolutional, for its tokens."""

import inspect
import json
import math
from typing import Any

import torch

from reid_core.arrays import Rgb
from reid_core.errors import ResightError
from reid_core.geometry import Size, resize, size_of
from reid_core.models import runtime
from reid_core.models.hub import model_folder
from reid_core.models.tokens import Tokens

TOKENS = 256
DEPTHS = (0.5, 0.75, 1.0)


class Embedder:
    def __init__(self, name: str) -> None:
        self._network = runtime.load_network("AutoModel", name).to(runtime.FAST_TYPE)
        accepted = inspect.signature(self._network.forward).parameters
        if self._network.main_input_name != "pixel_values" or "input_ids" in accepted:
            raise ResightError(f"The model {name} is not a plain image model.")
        self._options = {"interpolate_pos_encoding": True} if "interpolate_pos_encoding" in accepted else {}
        self._patch = getattr(self._network.config, "patch_size", 16)
        self._timm: dict[str, Any] = json.loads((model_folder(name) / "config.json").read_bytes()).get(
            "pretrained_cfg", {}
        )

    def tokens(self, rgb: Rgb, count: int = TOKENS) -> Tokens:
        size = self._input_size(size_of(rgb), count)
        mean, deviation = (
            self._timm.get("mean", runtime.IMAGENET_MEAN),
            self._timm.get("std", runtime.IMAGENET_DEVIATION),
        )
        with runtime.inference():
            pixels = runtime.to_input(resize(rgb, size), mean, deviation)
            output = self._network(pixels, output_hidden_states=True, **self._options)
            states = getattr(output, "reshaped_hidden_states", None) or output.hidden_states
            layers = [states[round(depth * (len(states) - 1))][0] for depth in DEPTHS]
            if layers[-1].ndim == 3:  # feature maps
                grids = [layer.permute(1, 2, 0) for layer in layers]
                summary = grids[-1].float().mean((0, 1))
            else:
                layers = [getattr(self._network, "layernorm", torch.nn.Identity())(layer) for layer in layers]
                columns, rows = size[0] // self._patch, size[1] // self._patch
                grids = [layer[-rows * columns :].reshape(rows, columns, -1) for layer in layers]
                summary = layers[-1][0]
            return Tokens(runtime.to_array(summary), tuple(runtime.to_array(grid) for grid in grids))

    def _input_size(self, size: Size, count: int) -> Size:
        if self._timm.get("fixed_input_size"):
            return self._timm["input_size"][2], self._timm["input_size"][1]
        aspect = math.sqrt(min(max(size[0] / size[1], 1 / 8), 8))
        side = math.sqrt(count)
        return round(side * aspect) * self._patch, round(side / aspect) * self._patch


@runtime.loaded_once
def load_embedder(name: str) -> Embedder:
    return Embedder(name)
