"""Data goes to stdout; messages and progress go to stderr."""

import io
import json
import os
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import TextIO

from tqdm import tqdm

from reid_core.progress import Progress

SECONDS_BETWEEN_LINES = 30


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def emit(data: str) -> None:
    _write(data, sys.stdout)


def emit_json(data: Mapping[str, object]) -> None:
    emit(json.dumps(data))


def say(message: str) -> None:
    _write(message, sys.stderr)


def discard_output() -> None:
    """Python flushes its streams on exit, which would fail again on a closed pipe."""
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def progress_display() -> Iterator[Progress]:
    if sys.stderr.isatty():
        with closing(_Bar()) as bar:
            yield bar
    else:
        yield _Lines()


def _write(line: str, stream: TextIO) -> None:
    tqdm.write(line, stream)  # steps around a progress bar
    stream.flush()


class _Bar:
    def __init__(self) -> None:
        self._stage = ""
        self._bar: tqdm | None = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self._bar is None or (stage, total) != (self._stage, self._bar.total):
            self.close()
            self._stage, self._bar = stage, tqdm(desc=stage, total=total, unit="", leave=False, dynamic_ncols=True)
        self._bar.update(done - self._bar.n)
        if done >= total:
            self.close()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None


class _Lines:
    """For logs: a line when a stage starts, and another now and then."""

    def __init__(self) -> None:
        self._stage, self._said_at = "", 0.0

    def __call__(self, stage: str, done: int, total: int) -> None:
        if stage and (stage != self._stage or time.monotonic() - self._said_at > SECONDS_BETWEEN_LINES):
            self._stage, self._said_at = stage, time.monotonic()
            say(f"{stage}: {done} of {total}")
