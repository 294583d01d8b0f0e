"""The time of a sync that has nothing to do, with 5,000 tasks on a real Label Studio.

python benchmarks/idle_sync.py [--tasks N]

Set RESIGHT_LABEL_STUDIO_VENV to use a Label Studio that is installed already.
"""

import argparse
import hashlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from label_studio_sdk import LabelStudio

from annotations.label_studio import ledger, outgoing
from annotations.label_studio.client import SAVING_TIME, Client
from annotations.label_studio.connection import Connection
from annotations.label_studio.drawn import copy_name, drawn_animals
from annotations.label_studio.interface import MODEL_VERSION
from annotations.label_studio.managed import managed_server
from annotations.label_studio.results import to_results
from annotations.label_studio.sync import Report
from reid_core import Catalog, Settings
from reid_core.catalog import edits, queries
from reid_core.geometry import Box, Origin, Region
from reid_core.media.photo import Photo

TARGET_SECONDS = 2
BATCH = 500


def fill_catalog(catalog: Catalog, photos: int) -> None:
    """Records only, as an idle sync opens no photo."""
    region = Region(Box(8, 8, 32, 24), np.ones((24, 32), bool), Origin.MODEL)
    with catalog.record.action("Made up photos", "benchmark") as action:
        for number in range(photos):
            digest = hashlib.sha256(str(number).encode()).hexdigest()
            photo_id = edits.add_photo(action, Photo(f"{number}.jpg", b"", digest, ".jpg", 64, 48, None, None))
            edits.set_labels(action, edits.add_animal(action, photo_id, region), {"individual": f"Z{number // 5}"})
    catalog.record.rows("UPDATE jobs SET finished = requested")


def fill_project(catalog: Catalog, sdk: LabelStudio) -> None:
    """Leaves both sides as a first sync would, in bulk."""
    record, photos = catalog.record, queries.photos(catalog.record)
    project = ledger.required_link(record).project
    for start in range(0, len(photos), BATCH):
        batch, tasks, states = photos[start : start + BATCH], [], []
        with record.transaction():
            for photo in batch:
                regions = drawn_animals(record, photo)
                candidates = {str(regions[0].animal_id): [(photo.id + 5 * step) % len(photos) for step in (1, 2, 3)]}
                caption = outgoing.caption(record, regions, candidates)
                results = to_results(regions, ledger.new_edition(record, photo.id, regions))
                data = {"image": f"/data/upload/{copy_name(photo)}", "file": photo.file, "candidates": caption}
                tasks.append({"data": data, "predictions": [{"result": results, "model_version": MODEL_VERSION}]})
                states.append((photo.id, outgoing.fingerprint(regions), json.dumps(candidates), caption))
            made = sdk.projects.import_tasks(project, request=tasks, return_task_ids=True)
            for task_id, (photo_id, shown, alike, caption) in zip(made.task_ids, states, strict=True):
                ledger.add_task(record, task_id, photo_id)
                ledger.update_task(record, task_id, shown=shown, candidates=alike, caption=caption)


def timed(connection: Connection) -> tuple[float, Report]:
    began = time.perf_counter()
    report = connection.sync()
    return time.perf_counter() - began, report


def measure(home: Path, tasks: int) -> dict[str, object]:
    catalog = Catalog(home / "catalog", create_with=Settings())
    fill_catalog(catalog, tasks)
    connection = Connection(catalog, home)
    connection.connect_managed()
    url, token = managed_server(home).start(), connection.login.token
    sdk = LabelStudio(base_url=url, api_key=token, timeout=600)
    fill_project(catalog, sdk)
    with catalog.record.transaction():
        for task in Client(url, token).tasks(ledger.required_link(catalog.record).project or 0, None):
            ledger.update_task(catalog.record, task.id, updated=task.updated)
    time.sleep(SAVING_TIME.total_seconds() + 1)
    connection.sync()  # sets the cursor

    idle = [timed(connection) for _ in range(5)]
    assert all(report == Report() for _, report in idle)
    began = time.perf_counter()
    command = [sys.executable, "-m", "resight", "sync", "--catalog", str(catalog.folder)]
    subprocess.run(command, env=os.environ | {"RESIGHT_HOME": str(home)}, check=True)
    command_seconds = time.perf_counter() - began

    sdk.tasks.delete(str(task.id))
    noticing_seconds, _ = timed(connection)
    assert len(outgoing.waiting(catalog.record)) == 1  # noticed; it stays waiting because its photo is made up
    return {
        "tasks": tasks,
        "idle_sync_seconds": round(statistics.median(seconds for seconds, _ in idle), 2),
        "target_seconds": TARGET_SECONDS,
        "whole_command_seconds": round(command_seconds, 2),
        "after_a_deleted_task_seconds": round(noticing_seconds, 2),
        "load": round(os.getloadavg()[0], 2) if hasattr(os, "getloadavg") else None,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=5000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        try:
            print(json.dumps(measure(home, arguments.tasks), indent=2))
        finally:
            managed_server(home).stop()


if __name__ == "__main__":
    main()
