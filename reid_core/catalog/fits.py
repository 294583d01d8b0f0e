"""Fitted state, in immutable files. The record names the active one."""

import hashlib
import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from reid_core.catalog.queries import Identity
from reid_core.files import write_whole
from reid_core.matching.calibration import Calibration
from reid_core.matching.matcher import Fit
from reid_core.methods import methods_in
from reid_core.profiles import Settings


@dataclass(frozen=True, eq=False)
class StoredFit:
    id: str
    fit: Fit
    labels: np.ndarray  # a hash of each named animal that it learned from

    def drift(self, named: Sequence[Identity]) -> float:
        """Named animals added, changed or removed since, as a share of those that it learned from."""
        return len(np.setxor1d(self.labels, _labels(named))) / len(self.labels)


class Fits:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "fits"

    def save(self, fit: Fit, named: Sequence[Identity], settings: Settings) -> StoredFit:
        stored = StoredFit(uuid.uuid4().hex[:12], fit, _labels(named))
        arrays = {"labels": stored.labels}
        for name, state in fit.states.items():
            arrays |= {f"{name}.{field.name}": getattr(state, field.name) for field in fields(state)}
            arrays[f"weights.{name}"] = fit.weights[name]
        if fit.calibration:
            arrays |= {"calibration.first": fit.calibration.first, "calibration.new": fit.calibration.new}
        arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        write_whole(
            self._path(stored.id),
            save(arrays, {"made_for": _made_for(settings), "validation": fit.validation, "pattern": fit.pattern}),
        )
        return stored

    def load(self, fit_id: str | None, settings: Settings) -> StoredFit | None:
        """None if it is missing, damaged, or made for other settings or method versions."""
        if fit_id is None:
            return None
        try:
            with safe_open(self._path(fit_id), "numpy") as file:
                if file.metadata()["made_for"] != _made_for(settings):
                    return None
                states = {
                    name: method.state_type(
                        **{field.name: file.get_tensor(f"{name}.{field.name}") for field in fields(method.state_type)}
                    )
                    for name, method in methods_in(settings).items()
                }
                weights = {name: file.get_tensor(f"weights.{name}") for name in states}
                names = ("calibration.first", "calibration.new")
                parts = [file.get_tensor(name) for name in names if set(names) <= set(file.keys())]
                fit = Fit(
                    states,
                    weights,
                    file.metadata()["validation"],
                    file.metadata()["pattern"],
                    Calibration(*parts) if parts else None,
                )
                return StoredFit(fit_id, fit, file.get_tensor("labels"))
        except (OSError, SafetensorError):
            return None

    def keep_only(self, fit_id: str | None) -> None:
        for path in self._folder.glob("*.safetensors"):
            if path.stem != fit_id:
                path.unlink(missing_ok=True)

    def _path(self, fit_id: str) -> Path:
        return self._folder / f"{fit_id}.safetensors"


def _made_for(settings: Settings) -> str:
    chosen = {"profile": settings.profile, "model": settings.model, "chosen_pattern": None}
    return json.dumps([chosen, {name: method.edition(settings) for name, method in methods_in(settings).items()}])


def _labels(named: Sequence[Identity]) -> np.ndarray:
    digests = (hashlib.sha256(f"{animal.key} {animal.individual_id}".encode()).digest()[:8] for animal in named)
    return np.frombuffer(b"".join(digests), np.int64)
