"""A run's state on disk, from which it goes on after a kill."""

import json
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from reid_core.files import write_whole
from reid_core.learning.training.watching import Curves
from reid_core.models.networks import Lesson, learned_weights


def save_checkpoint(
    path: Path, identity: str, lesson: Lesson, optimiser: torch.optim.Optimizer, step: int, done: float, curves: Curves
) -> None:
    tensors = {f"lesson/{name}": each for name, each in learned_weights(lesson).items()}
    for number, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{number}/{name}": each.cpu().contiguous() for name, each in state.items()}
    write_whole(path, save(tensors, {"identity": identity, "place": json.dumps([step, done, asdict(curves)])}))


def restore_checkpoint(
    path: Path, identity: str, lesson: Lesson, optimiser: torch.optim.Optimizer
) -> tuple[int, float, Curves] | None:
    """The next step, the share done and the curves. None unless the file is whole and of this very run."""
    parts: dict[str, dict[str, torch.Tensor]] = {}
    try:
        with safe_open(path, "pt") as file:
            if file.metadata()["identity"] != identity:
                return None
            step, done, curves = json.loads(file.metadata()["place"])
            for key in file.offset_keys():
                owner, name = key.split("/", 1)
                parts.setdefault(owner, {})[name] = file.get_tensor(key).clone()
    except (OSError, SafetensorError):
        return None
    lesson.load_state_dict(parts.pop("lesson"), strict=False)
    optimiser.load_state_dict(optimiser.state_dict() | {"state": {int(owner): each for owner, each in parts.items()}})
    for weights, state in optimiser.state.items():  # the fused optimiser needs the weights' own memory layout
        state |= {name: torch.empty_like(weights).copy_(each) for name, each in state.items() if name != "step"}
    return step, done, Curves(**curves)
