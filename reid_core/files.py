"""Writes a file so that a crash or a full disk leaves no half of one."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from reid_core.errors import ResightError


def write_whole(path: Path, data: bytes) -> None:
    with writing_whole(path) as stream:
        stream.write(data)


@contextmanager
def writing_whole(path: Path) -> Iterator[IO[bytes]]:
    """The file appears complete or not at all."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    except OSError as error:
        raise ResightError(f"{path} could not be written: {error.strerror}.") from error
    finally:
        if partial.exists():
            partial.unlink()
