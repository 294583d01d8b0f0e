"""From the colours along an edge to a point in the Poincaré ball."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from reid_core.arrays import Floats
from reid_core.methods.fin_network.recipe import FinRecipe
from reid_core.methods.fin_network.samples import RING
from reid_core.models import runtime
from reid_core.models.networks import Network

STRETCHES = 6  # overlapping parts of the edge, each pooled by itself
FARTHEST = 4.0  # from the ball's middle; nearer to its rim, float32 fails


class FinNetwork(Network):
    def __init__(self, recipe: FinRecipe) -> None:
        super().__init__(recipe)
        width = recipe.channels
        layers = [(4 * len(RING), width, 2), (width, width, 2), (width, 2 * width, 1), (2 * width, 2 * width, 2)]
        self.body = nn.Sequential(
            *(
                nn.Sequential(nn.Conv1d(before, after, 5, stride, 2, bias=False), nn.BatchNorm1d(after), nn.ReLU())
                for before, after, stride in layers
            )
        )
        self.head = nn.Sequential(
            nn.Flatten(), nn.Linear(2 * width * STRETCHES, recipe.dimensions), nn.BatchNorm1d(recipe.dimensions)
        )
        self.outward: torch.Tensor
        self.register_buffer("outward", torch.tensor(RING[:, 1] / np.abs(RING[:, 1]).sum()).float(), persistent=False)

    def stretches(self, colours: torch.Tensor) -> torch.Tensor:
        """Batch x channels x stretches, from batch x steps x 16 x 3."""
        features = self.body(self._evened(colours))
        span = features.shape[2] // STRETCHES
        return functional.avg_pool1d(features.float(), 2 * span, span, span // 2, count_include_pad=False)

    def forward(self, colours: torch.Tensor) -> torch.Tensor:
        vectors = self.head(self.stretches(colours)).float() * (2 / self.recipe.dimensions**0.5)
        length = vectors.norm(dim=1, keepdim=True) + 1e-6
        return vectors / length * torch.tanh(length.clamp(max=FARTHEST) / 2)

    def point(self, colours: Floats) -> Floats:
        with runtime.inference():
            return runtime.to_array(self(torch.from_numpy(colours)[None].to(runtime.DEVICE))[0])

    def parts(self, colours: Floats) -> Floats:
        """What each stretch adds to the embedding, beyond what a typical stretch of this fin would."""
        with runtime.inference():
            stretches = self.stretches(torch.from_numpy(colours)[None].to(runtime.DEVICE))
            alone = (stretches - stretches.mean(2, keepdim=True)) * torch.eye(STRETCHES, device=runtime.DEVICE)[:, None]
            return runtime.to_array(self.head(alone) - self.head(0 * stretches))

    def _evened(self, colours: torch.Tensor) -> torch.Tensor:
        """The colours, and how much each looks like water rather than fin there, whatever the light."""
        colours = colours - _nearby(colours.mean(2))[:, :, None]
        step = _nearby((colours * self.outward[:, None]).sum(2))[:, :, None]
        strength = (step**2).sum(3, keepdim=True)
        strength = strength + 0.1 * strength.mean(1, keepdim=True) + 1e-6
        water = torch.tanh((colours * step).sum(3, keepdim=True) / strength).flatten(2)
        tones = torch.tanh(colours / strength.sqrt() / 2).flatten(2)
        return torch.cat([4 * (water - _nearby(water)), 0.25 * tones], 2).transpose(1, 2)


def _nearby(values: torch.Tensor) -> torch.Tensor:
    return functional.avg_pool1d(values.transpose(1, 2), 21, 1, 10, count_include_pad=False).transpose(1, 2)
