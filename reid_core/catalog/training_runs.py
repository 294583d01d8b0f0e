"""A catalog's one training run at a time, as any process can watch it, cancel it, or find it cut short."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from filelock import FileLock, Timeout

from reid_core.errors import ResightError
from reid_core.files import write_whole
from reid_core.learning.training.watching import Curves, Run
from reid_core.progress import Progress

REPORT_SECONDS = 0.5


class Cancelled(ResightError):
    pass


@dataclass(frozen=True)
class Request:
    name: str  # of what to train
    preset: str = "default"
    changes: tuple[str, ...] = ()  # to the preset, as `name=value`
    minutes: float | None = None
    seed: int = 0


@dataclass
class Status:
    request: Request
    animals: list[int]  # ids; a resumed run keeps to them, whatever has been named since
    stage: str = "Starting"
    done: int = 0
    total: int = 1
    curves: Curves = field(default_factory=Curves)
    ending: str | None = None  # in words
    failed: bool = False


class TrainingRuns:
    def __init__(self, catalog_folder: Path) -> None:
        self._folder = catalog_folder / "training"
        self._status, self._cancel = self._folder / "status.json", self._folder / "cancel"

    def latest(self) -> Status | None:
        """One that has no ending and is not running was killed, and the same request resumes it."""
        try:
            values = json.loads(self._status.read_bytes())
            request = Request(**values["request"] | {"changes": tuple(values["request"]["changes"])})
            return Status(**values | {"request": request, "curves": Curves(**values["curves"])})
        except (OSError, ValueError):
            return None

    def is_running(self) -> bool:
        with suppress(Timeout), self._lock(0):
            return False
        return True

    def cancel(self) -> None:
        if self.is_running():
            self._cancel.touch()
        elif (status := self.latest()) and not status.ending:
            self._end(status, "Cancelled. Nothing was changed.")

    @contextmanager
    def running(self, request: Request, animals: list[int], progress: Progress) -> Iterator[tuple[Status, Run]]:
        """Set the status's `ending` before leaving. Ctrl+C, like a kill, leaves the run to be resumed."""
        try:
            lock = self._lock(2).acquire()
        except Timeout:
            raise ResightError("This catalog is training already. Wait for that to end, or cancel it.") from None
        with lock:
            self._cancel.unlink(missing_ok=True)
            before = self.latest()
            resumed = before and not before.ending and replace(before.request, minutes=request.minutes) == request
            status = Status(request, before.animals if before and resumed else animals)
            written = 0.0

            def report(stage: str, done: int, total: int) -> None:
                nonlocal written
                if self._cancel.exists():
                    raise Cancelled("Cancelled. Nothing was changed.")
                new_stage = stage not in ("", status.stage)  # it may be long before its next report
                if stage:
                    status.stage, status.done, status.total = stage, done, total
                if new_stage or time.monotonic() - written > REPORT_SECONDS:
                    self._write(status)
                    written = time.monotonic()
                progress(stage, done, total)

            report(status.stage, 0, 1)
            run = Run(request.seed, request.minutes, self._folder / "checkpoint.safetensors", report)
            run.report = lambda curves: setattr(status, "curves", curves)
            try:
                yield status, run
            except Exception as error:
                status.failed = not isinstance(error, Cancelled)
                self._end(status, str(error) or type(error).__name__)
                raise
            self._end(status, status.ending or "Done.")

    def _end(self, status: Status, ending: str) -> None:
        status.ending = ending
        self._write(status)
        for path in self._folder.glob("checkpoint*"):
            path.unlink()

    def _write(self, status: Status) -> None:
        write_whole(self._status, json.dumps(asdict(status)).encode())

    def _lock(self, seconds: float) -> FileLock:
        return FileLock(self._folder / "training.lock", timeout=seconds)
