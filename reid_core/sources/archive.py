"""A ZIP of photos. Members are read into memory one at a time and never extracted."""

import threading
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from reid_core.errors import BadFile
from reid_core.media.files import check_file_size, check_unpacked_size
from reid_core.media.header import Header, read_header
from reid_core.sources.member import Member, member_path

_ENCRYPTED = 0x1


def archive_members(source: Path | IO[bytes], name: str) -> list[Member]:
    """The ZIP stays open for as long as any of its members is in use."""
    try:
        archive = zipfile.ZipFile(source, metadata_encoding="utf-8")
    except UnicodeDecodeError as error:
        raise BadFile(name, "the names in this ZIP are not UTF-8; unzip it and bring in the folder") from error
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise BadFile(name, "this is not a ZIP, or it is truncated or damaged") from error
    except OSError as error:
        raise BadFile(name, f"the ZIP cannot be read ({error.strerror})") from error
    check_unpacked_size(archive, name)
    lock = threading.Lock()

    def read(info: zipfile.ZipInfo, file: str) -> bytes:
        if ".." in member_path(info.filename).parts:
            raise BadFile(file, f"its path leads out of {name}; make the ZIP again from the photos' folder")
        if info.flag_bits & _ENCRYPTED:
            raise BadFile(file, f"it is encrypted; unzip {name} with its password and bring in the folder")
        check_file_size(info.file_size, file)
        try:
            with lock, archive.open(info) as stream:
                return stream.read(info.file_size)
        except NotImplementedError as error:
            raise BadFile(file, f"its compression is not supported; unzip {name} and bring in the folder") from error
        except Exception as error:  # each decompressor has its own ways to fail
            raise BadFile(file, f"it is damaged inside {name}") from error

    def peek(info: zipfile.ZipInfo) -> Header:
        with suppress(Exception), lock, archive.open(info) as stream:  # `read` names the fault
            check_file_size(info.file_size, name)
            return read_header(stream)
        return Header()

    files = (info for info in archive.infolist() if not info.is_dir())
    return [Member(member_path(info.filename), partial(read, info), partial(peek, info)) for info in files]
