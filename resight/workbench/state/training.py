"""Starts `resight train` as a process of its own, which outlives the tab and the app."""

import subprocess
import sys
from pathlib import Path

from reid_core.catalog import training
from reid_core.catalog.api import Catalog
from reid_core.catalog.training_runs import Request, TrainingRuns
from reid_core.errors import ResightError

_started: dict[Path, subprocess.Popen[bytes]] = {}


def is_training(catalog: Catalog) -> bool:
    """Also in the second or two before a new process has taken the lock."""
    process = _started.get(catalog.folder)
    return (process is not None and process.poll() is None) or TrainingRuns(catalog.folder).is_running()


def start_training(catalog: Catalog, request: Request, author: str) -> None:
    if is_training(catalog):
        raise ResightError("This catalog is training already. Wait for that to end, or cancel it.")
    training.require_ready(catalog.store, request)
    options = [("catalog", catalog.folder), ("preset", request.preset), ("seed", request.seed), ("author", author)]
    options += [("minutes", request.minutes), *(("set", change) for change in request.changes)]
    words = [f"--{name}={value}" for name, value in options if value is not None]
    _started[catalog.folder] = subprocess.Popen(
        [sys.executable, "-m", "resight", "train", request.name, *words],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
