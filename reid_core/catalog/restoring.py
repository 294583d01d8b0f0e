"""From a model's file back to its network."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from safetensors.torch import load

from reid_core.catalog.teachers import trainables
from reid_core.models import runtime
from reid_core.models.networks import Network


@runtime.loaded_once
def restored(name: str, path: Path, facts_of: Callable[[Path], dict[str, Any]]) -> Network:
    kind = trainables()[name]
    network = kind.build(type(kind.recipe())(**facts_of(path)["recipe"]))
    network.load_state_dict(load(path.read_bytes()), strict=False)
    return network.eval().to(runtime.DEVICE)
