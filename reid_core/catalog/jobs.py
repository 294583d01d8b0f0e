"""Follow-up work. Every action requests each kind of job; a handler then catches up with the whole record."""

import logging
import threading
from collections.abc import Callable

from reid_core.catalog import upkeep
from reid_core.catalog.store import Store
from reid_core.progress import Progress, silent

HANDLERS: dict[str, Callable[[Store, Progress], None]] = {"gallery": upkeep.refresh}
POLL_SECONDS, RETRY_SECONDS = 0.5, 30

logger = logging.getLogger(__name__)


def drain(store: Store, progress: Progress = silent) -> bool:
    """Runs the waiting jobs, and tells whether there were any. If a worker is at them, it waits for that one."""
    waiting = "SELECT kind, requested FROM jobs WHERE requested > finished"
    if not store.record.rows(waiting):
        return False
    progress("Updating the gallery", 0, 1)
    with store.writer_lock:
        for kind, requested in store.record.rows(waiting):
            try:
                HANDLERS[kind](store, progress)
            except Exception as error:
                store.record.rows("UPDATE jobs SET error = ? WHERE kind = ?", str(error), kind)
                raise
            store.record.rows("UPDATE jobs SET finished = ?, error = NULL WHERE kind = ?", requested, kind)
    return True


class Repeater:
    """Calls `work` in the background until stopped, pausing longer after a failure."""

    def __init__(self, work: Callable[[], object], seconds: float = POLL_SECONDS) -> None:
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(work, seconds), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self, work: Callable[[], object], seconds: float) -> None:
        pause = 0.0
        while not self._stopping.wait(pause):
            pause = seconds
            try:
                work()
            except Exception:
                logger.exception("Background work failed and will be tried again")
                pause = RETRY_SECONDS
