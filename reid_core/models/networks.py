"""The two torch modules behind a trained method, and the part of their weights that is worth saving."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch

from reid_core.models import runtime


class Network(torch.nn.Module):
    def __init__(self, recipe: Any) -> None:
        super().__init__()
        self.recipe = recipe


class Lesson(torch.nn.Module):
    """Holds the network, any weights that only the loss needs, and the examples."""

    def forward(self, random: np.random.Generator) -> torch.Tensor:
        """The loss on one batch. `random` is seeded by the step, and is its only state from step to step."""
        raise NotImplementedError

    def parameter_groups(self, learning_rate: float) -> list[dict[str, Any]]:
        return [{"params": [each for each in self.parameters() if each.requires_grad], "lr": learning_rate}]


def learned_weights(module: torch.nn.Module) -> dict[str, torch.Tensor]:
    """Without the frozen parameters, which come from a pretrained model."""
    frozen = {name for name, each in module.named_parameters(remove_duplicate=False) if not each.requires_grad}
    return {
        name: each.detach().cpu().clone(memory_format=torch.contiguous_format)
        for name, each in module.state_dict().items()
        if name not in frozen
    }


def mixed_precision() -> torch.autocast:
    return torch.autocast("cpu", enabled=runtime.FAST_TYPE == torch.bfloat16)


@contextmanager
def predicting() -> Iterator[None]:
    """For running a trained network, whose weights stay in float32."""
    with runtime.inference(), mixed_precision():
        yield
