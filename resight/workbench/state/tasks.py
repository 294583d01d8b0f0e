"""Long work runs in a thread of its own, so that a click, which restarts the screen's script, does not abort it."""

import logging
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

from cachetools import LRUCache

from reid_core.errors import ResightError
from reid_core.progress import Progress, silent

Result = TypeVar("Result")
POLL_SECONDS = 0.2

logger = logging.getLogger(__name__)


class Task(Generic[Result]):
    def __init__(self, stage: str, work: Callable[[Progress], Result], daemon: bool = True) -> None:
        self.progress = stage, 0, 1
        self.started = time.monotonic()
        self._outcome: Future[Result] = Future()
        self._wanted = True
        threading.Thread(target=self._run, args=(work,), daemon=daemon).start()

    @property
    def running(self) -> bool:
        return not self._outcome.done()

    @property
    def failed(self) -> bool:
        return not self.running and self._outcome.exception() is not None

    def result(self, progress: Progress = silent) -> Result:
        """Waits for it, passing its progress on. A failure is raised as a ResightError."""
        while wait([self._outcome], POLL_SECONDS).not_done:
            progress(*self.progress)
        return self._outcome.result()

    def stop(self, patience: float = 0) -> None:
        """It ends when it next reports progress. Waits for that, for up to `patience` seconds."""
        self._wanted = False
        wait([self._outcome], patience)

    def _run(self, work: Callable[[Progress], Result]) -> None:
        try:
            self._outcome.set_result(work(self._report))
        except ResightError as error:
            self._outcome.set_exception(error)
        except Exception:
            logger.exception("%s failed", self.progress[0])
            self._outcome.set_exception(
                ResightError(f"{self.progress[0]} failed unexpectedly. The window that started Resight has details.")
            )

    def _report(self, stage: str, done: int, total: int) -> None:
        if not self._wanted:
            raise ResightError("Stopped.")
        self.progress = stage, done, total


class RecentTasks(Generic[Result]):
    """The last few tasks by key, so that the same work is not begun twice. One that failed is tried again."""

    def __init__(self, most: int) -> None:
        self._tasks: LRUCache[Hashable, Task[Result]] = LRUCache(most)
        self._lock = threading.Lock()

    def get(self, key: Hashable, stage: str, work: Callable[[Progress], Result]) -> Task[Result]:
        with self._lock:
            if key not in self._tasks or self._tasks[key].failed:
                self._tasks[key] = Task(stage, work)
            return self._tasks[key]

    def stop(self, patience: float) -> None:
        with self._lock:
            for task in self._tasks.values():
                task.stop(patience)
