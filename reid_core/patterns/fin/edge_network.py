"""What corrected traces add to the stock edge map."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from reid_core.arrays import Floats
from reid_core.models import runtime
from reid_core.models.networks import Lesson, Network
from reid_core.patterns.fin.edge_map import WEIGHTS, stock_judge
from reid_core.recipes import Recipe

HIDDEN, BATCH = 32, 2048


class EdgeNetwork(Network):
    """Untrained, it adds nothing."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        last = nn.Linear(HIDDEN, 1)
        nn.init.zeros_(last.weight)
        nn.init.zeros_(last.bias)
        self.layers = nn.Sequential(
            nn.Linear(2 * len(WEIGHTS), HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN), nn.ReLU(), last
        )

    def forward(self, cues: Floats) -> torch.Tensor:
        stock, inputs = (torch.from_numpy(each).to(runtime.DEVICE) for each in (stock_judge(cues), cues))
        inputs = torch.cat([inputs, (inputs.abs() + 0.02).log() / 2 + 0.6], 1)  # so that a faint edge stands out too
        return stock + self.layers(inputs)[:, 0].float()

    def judge(self, cues: Floats) -> Floats:
        with runtime.inference():
            return runtime.to_array(self(cues))


class EdgeLesson(Lesson):
    def __init__(self, network: EdgeNetwork, on_edge: Sequence[Floats], off_edge: Sequence[Floats]) -> None:
        super().__init__()
        self.network, self.on_edge, self.off_edge = network, np.vstack(on_edge), np.vstack(off_edge)

    def forward(self, random: np.random.Generator) -> torch.Tensor:
        on, off = (self.network(cues[random.integers(len(cues), size=BATCH)]) for cues in (self.on_edge, self.off_edge))
        return functional.softplus(-on).mean() + 4 * functional.softplus(off).mean()
