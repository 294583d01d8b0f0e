"""Reading an input file's bytes within the size limit."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from reid_core.errors import BadFile

MAX_FILE_BYTES = 1_000_000_000


def check_file_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise BadFile(name, f"the file has {size / 1e6:,.0f} MB; the limit is {MAX_FILE_BYTES / 1e6:,.0f} MB")


def read_file(path: Path, name: str) -> bytes:
    with open_file(path, name) as file, _errors_explained(name):
        check_file_size(path.stat().st_size, name)
        return file.read()


def open_file(path: Path, name: str) -> IO[bytes]:
    """Of any size."""
    with _errors_explained(name):
        if not stat.S_ISREG(path.stat().st_mode):
            raise BadFile(name, "this is a folder, not a file" if path.is_dir() else "this is not an ordinary file")
        return path.open("rb")


@contextmanager
def _errors_explained(name: str) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, ValueError) as error:  # ValueError: a name that no file can have
        raise BadFile(name, "there is no such file") from error
    except OSError as error:
        raise BadFile(name, f"the file cannot be read ({error.strerror})") from error
