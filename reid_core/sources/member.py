"""One file of a source, whether on disk, in a ZIP or uploaded."""

import posixpath
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath, PurePosixPath

from reid_core.errors import BadFile
from reid_core.media.files import open_file, read_file
from reid_core.media.formats import PHOTO_SUFFIXES, UNSUPPORTED_SUFFIXES
from reid_core.media.header import Header, read_header
from reid_core.media.photo import Photo, open_photo

_SYSTEM_FOLDERS = frozenset({"__MACOSX", "$RECYCLE.BIN", "System Volume Information", "@eaDir", "lost+found"})


@dataclass(frozen=True, eq=False, slots=True)
class Member:
    path: PurePosixPath
    read: Callable[[str], bytes]  # given the name to use in errors
    header: Callable[[], Header] = Header

    @classmethod
    def on_disk(cls, path: Path) -> "Member":
        return cls(PurePosixPath(path.as_posix()), partial(read_file, path), partial(_header_of, path))

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def content(self) -> bytes:
        return self.read(str(self.path))

    def load(self, name: str) -> Photo:
        return open_photo(self.read(name), name)


def with_slashes(file: str) -> str:
    return file.replace("\\", "/")


def member_path(name: str) -> PurePosixPath:
    return PurePosixPath(posixpath.normpath(with_slashes(name)).lstrip("/"))


def is_hidden(name: str) -> bool:
    return (name.startswith((".", "~$")) and name != "..") or name in _SYSTEM_FOLDERS


def is_image(path: PurePath) -> bool:
    """Includes image types that cannot be read, so that they are reported rather than lost."""
    return (suffix := path.suffix.lower()) in PHOTO_SUFFIXES or suffix in UNSUPPORTED_SUFFIXES


def _header_of(path: Path) -> Header:
    with suppress(BadFile), open_file(path, path.name) as stream:  # `read` names the fault
        return read_header(stream)
    return Header()
