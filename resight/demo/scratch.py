"""The one temporary folder that holds all of a running demo's files."""

import atexit
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

PREFIX, LOCK = "resight-demo-", "running.lock"
STARTING_SECONDS = 60


class Scratch:
    """Readable by this user alone, and locked for as long as its demo runs."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix=PREFIX)).resolve()
        self._lock = FileLock(self.folder / LOCK, thread_local=False)
        self._lock.acquire()
        (self.folder / "in-use").touch()  # only now may another demo try the lock
        atexit.register(self.remove)

    def remove(self) -> None:
        self._lock.release()
        shutil.rmtree(self.folder, ignore_errors=True)


def remove_stale() -> None:
    """What a demo that was killed left behind."""
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError):  # it still runs, or is another user's
            if (folder / "in-use").exists() or time.time() - folder.stat().st_mtime > STARTING_SECONDS:
                FileLock(folder / LOCK).acquire(blocking=False).lock.release()
                shutil.rmtree(folder)
