"""Holds bytes on disk instead of in memory."""

import io
import tempfile
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from reid_core.errors import ResightError


class Spool:
    """A temporary file without a name, so that nothing is left behind even if the process is killed."""

    def __init__(self) -> None:
        with _disk_errors_explained():
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def keep(self, data: bytes | memoryview) -> "Spooled":
        with self._lock, _disk_errors_explained():
            kept = Spooled(self, self._file.seek(0, io.SEEK_END), self._file.write(data))
            self._file.flush()
            return kept

    def read(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)


@dataclass(frozen=True)
class Spooled:
    spool: Spool
    start: int
    size: int

    def read(self) -> bytes:
        return self.spool.read(self.start, self.size)

    def open(self) -> io.BufferedReader:
        """Each reader has a position of its own."""
        return io.BufferedReader(_Reader(self))


class _Reader(io.RawIOBase):
    def __init__(self, of: Spooled) -> None:
        self._of, self._at = of, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = max(0, (0, self._at, self._of.size)[whence] + offset)
        return self._at

    def readinto(self, buffer: Any) -> int:
        left = self._of.size - self._at
        data = self._of.spool.read(self._of.start + self._at, min(len(buffer), left)) if left > 0 else b""
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)


@contextmanager
def _disk_errors_explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ResightError(f"A temporary file could not be written: {error.strerror}.") from error
