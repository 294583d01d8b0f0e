"""Examines an import's photos on a Ray cluster. Its nodes share no disk with the catalog, and write nothing to it."""

import logging
import os
import pickle
import socket
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from reid_core.catalog.examining import Case, Context, Examiner, Findings, Item, examine
from reid_core.catalog.models import model_path, stored_model
from reid_core.catalog.store import feature_shelves
from reid_core.errors import ResightError
from reid_core.files import write_whole
from reid_core.parallel import in_parallel
from reid_core.profiles import Settings
from reid_core.sources.entry import unlocated

# Photos go out in lots, so that memory stays flat and a kill loses little. One lot runs while the last is recorded.
PHOTOS_FOR_EACH_CORE, LOT_BYTES, LOTS_UNDER_WAY = 32, 500_000_000, 2
CONNECT_SECONDS = 5


@contextmanager
def cluster(address: str, catalog_folder: Path) -> Iterator[Examiner]:
    """`address` is the HOST:PORT of a running cluster's head, which this computer has joined."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        import ray
        import ray.data
    except ImportError as error:
        raise ResightError('Ray is not installed. In Resight\'s folder, run: pip install ".[ray]"') from error
    host, _, port = address.rpartition(":")
    try:  # Ray itself would try for many minutes
        socket.create_connection((host.strip("[]"), int(port)), CONNECT_SECONDS).close()
    except (OSError, ValueError, OverflowError) as error:
        raise ResightError(f"No Ray cluster answers at {address}. Give its head's HOST:PORT.") from error
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        raise ResightError(f"The Ray cluster at {address} could not be joined: {error}") from error
    options = ray.data.DataContext.get_current()
    options.enable_progress_bars = options.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    try:
        yield _OnRay(catalog_folder)
    finally:
        ray.shutdown()


class _OnRay:
    def __init__(self, catalog_folder: Path) -> None:
        self._folder = catalog_folder

    def __call__(
        self, prepare: Callable[[Item], tuple[Context, Case | None]], items: Sequence[Item], settings: Settings
    ) -> Iterator[tuple[Context, Findings]]:
        import ray

        models = {
            (each.name, each.id): ray.put(model_path(self._folder, each.id).read_bytes()) for each in settings.trained
        }
        orders = {"settings": replace(settings, trained=()), "models": models, "editions": _editions(settings)}
        under_way: deque[tuple[list[Context], Future[list[Findings]]]] = deque()
        pool = ThreadPoolExecutor(LOTS_UNDER_WAY)
        try:
            for lot in _lots(in_parallel(prepare, items)):
                under_way.append(([each for each, _ in lot], pool.submit(_examined, [each for _, each in lot], orders)))
                if len(under_way) == LOTS_UNDER_WAY:
                    contexts, findings = under_way.popleft()
                    yield from zip(contexts, findings.result(), strict=True)
            for contexts, findings in under_way:
                yield from zip(contexts, findings.result(), strict=True)
        finally:
            pool.shutdown(cancel_futures=True)


def _lots(prepared: Iterator[tuple[Context, Case | None]]) -> Iterator[list[tuple[Context, Case | None]]]:
    import ray

    lot, size, most = [], 0, 0
    for context, case in prepared:
        most = most or PHOTOS_FOR_EACH_CORE * max(1, int(ray.cluster_resources().get("CPU", 1)))
        lot.append((context, case))
        size += len(case.photo.data) if case else 0
        if len(lot) >= most or size >= LOT_BYTES:
            yield lot
            lot, size, most = [], 0, 0  # nodes come and go
    if lot:
        yield lot


def _examined(cases: Sequence[Case | None], orders: dict[str, Any]) -> list[Findings]:
    """Ray runs a task again if its worker or its node dies."""
    import ray
    import ray.data

    findings: list[Findings] = [[] for _ in cases]
    rows = [{"at": at, "case": pickle.dumps(_portable(case))} for at, case in enumerate(cases) if case and case.entries]
    on_a_node: Any = _on_a_node
    if not rows:
        return findings
    try:
        lot = ray.data.from_items(rows, override_num_blocks=len(rows))
        answers = lot.map(on_a_node, fn_kwargs=orders).take_all()
    except ray.exceptions.RayError as error:
        cause = str(error).strip().splitlines()[-1]
        raise ResightError(f"The Ray cluster failed: {cause} The same command goes on from here.") from error
    for answer in answers:
        if type(found := pickle.loads(answer["findings"])) is ResightError:  # not the fault of one file
            raise found
        findings[answer["at"]] = found
    return findings


def _portable(case: Case) -> Case:
    return replace(case, entries=[replace(entry, load=unlocated, member=None) for entry in case.entries])


def _on_a_node(
    row: dict[str, Any], settings: Settings, models: dict[tuple[str, str], Any], editions: list[str]
) -> dict[str, Any]:
    import ray

    folder = Path(_scratch().name)
    for (name, model_id), weights in models.items():
        if not model_path(folder, model_id).is_file():
            write_whole(model_path(folder, model_id), ray.get(weights))
        settings = settings.with_model(name, stored_model(folder, name, model_id))
    try:
        if _editions(settings) != editions:
            raise ResightError("It has another version of Resight. Install the same one on every node.")
        findings: Findings | ResightError = examine(pickle.loads(row["case"]), settings)
    except ResightError as error:
        findings = ResightError(f"The node {socket.gethostname()} failed. {error}")
    return {"at": row["at"], "findings": pickle.dumps(findings)}


def _editions(settings: Settings) -> list[str]:
    return [shelf.name for shelf in feature_shelves(settings).values()]


@cache
def _scratch() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="resight-node-")
