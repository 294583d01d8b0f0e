"""Trained models: immutable safetensors files in the catalog's folder, each named by its content."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import asdict
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from reid_core.errors import ResightError
from reid_core.files import write_whole
from reid_core.models.trained import TrainedModel


def model_path(folder: Path, model_id: str) -> Path:
    return folder / "models" / f"{model_id}.safetensors"


def stored_model(folder: Path, name: str, model_id: str) -> TrainedModel:
    path = model_path(folder, model_id)
    return TrainedModel(name, model_id, partial(_network, path, name), partial(_seen, path))


def save_model(folder: Path, name: str, network: Any, seen: Collection[str]) -> TrainedModel:
    from safetensors.torch import save

    from reid_core.models.networks import learned_weights

    facts = {"recipe": asdict(network.recipe), "seen": sorted(seen)}
    data = save(learned_weights(network), {"facts": json.dumps(facts)})
    write_whole(model_path(folder, model_id := _id_of(data)), data)
    return stored_model(folder, name, model_id)


def stored_recipe(folder: Path, model_id: str) -> dict[str, Any]:
    return dict(_facts(model_path(folder, model_id))["recipe"])


def is_whole(folder: Path, model_id: str) -> bool:
    path = model_path(folder, model_id)
    return path.is_file() and _id_of(path.read_bytes()) == model_id


def _id_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _facts(path: Path) -> dict[str, Any]:
    try:
        with safe_open(path, "numpy") as file:
            return dict(json.loads(file.metadata()["facts"]))
    except (OSError, SafetensorError) as error:
        raise ResightError(
            f"The trained model {path} is lost or damaged. Restore it from a backup, or run `resight check --repair` "
            "to go back to the one before it."
        ) from error


@lru_cache(16)
def _seen(path: Path) -> frozenset[str]:
    return frozenset(_facts(path)["seen"])


def _network(path: Path, name: str) -> Any:
    from reid_core.catalog.restoring import restored

    return restored(name, path, _facts)
