"""Reading an input file's bytes within the size limit."""

import stat
from pathlib import Path

from reid_core.errors import BadFile

MAX_FILE_BYTES = 1_000_000_000


def check_file_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise BadFile(name, f"the file has {size / 1e6:,.0f} MB; the limit is {MAX_FILE_BYTES / 1e6:,.0f} MB")


def read_file(path: Path, name: str) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BadFile(name, "this is a folder, not a file" if path.is_dir() else "this is not an ordinary file")
        check_file_size(status.st_size, name)
        return path.read_bytes()
    except (FileNotFoundError, ValueError) as error:  # ValueError: a name that no file can have
        raise BadFile(name, "there is no such file") from error
    except OSError as error:
        raise BadFile(name, f"the file cannot be read ({error.strerror})") from error
