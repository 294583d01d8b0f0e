"""Reading an input file's bytes within the size limit."""

import stat
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from reid_core.errors import BadFile

MAX_FILE_BYTES = 1_000_000_000
MOST_SWELLING, SMALL_ZIP_BYTES = 50, 200_000_000  # photos hardly shrink in a ZIP, and tables some twenty times


def check_file_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise BadFile(name, f"the file has {size / 1e6:,.0f} MB; the limit is {MAX_FILE_BYTES / 1e6:,.0f} MB")


def check_unpacked_size(archive: zipfile.ZipFile, name: str) -> None:
    """By its directory, which no read goes beyond. Members can share bytes, so the whole ZIP's size counts."""
    unpacked = sum(info.file_size for info in archive.infolist())
    if unpacked > max(SMALL_ZIP_BYTES, MOST_SWELLING * archive.start_dir):
        raise BadFile(
            name,
            f"it would unpack to {unpacked / 1e6:,.0f} MB, over the limit of {MOST_SWELLING} times its size; "
            "if you trust it, unzip it and bring in the folder",
        )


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
