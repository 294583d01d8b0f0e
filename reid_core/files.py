"""Writes a file so that a crash or a full disk leaves no half of one."""

import os
import uuid
from pathlib import Path

from reid_core.errors import ResightError


def write_whole(path: Path, data: bytes) -> None:
    """The file appears complete or not at all."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    except OSError as error:
        if partial.exists():
            partial.unlink()
        raise ResightError(f"{path} could not be written: {error.strerror}.") from error
