"""Writes an export to a file, a ZIP or a folder: piece by piece, and complete or not at all."""

import os
import shutil
import time
import uuid
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from annotations.formats.selection import Files
from reid_core.errors import ResightError
from reid_core.files import writing_whole
from reid_core.progress import Progress

_ALREADY_COMPRESSED = (".jpg", ".png", ".xlsx")


def write_file(path: Path, pieces: Iterable[bytes]) -> None:
    with writing_whole(path) as stream:
        stream.writelines(pieces)


def write_zip(path: Path, files: Files, progress: Progress) -> None:
    with writing_whole(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, pieces in _each(files, progress):
            entry = zipfile.ZipInfo(name, time.localtime()[:6])
            entry.compress_type = zipfile.ZIP_STORED if name.endswith(_ALREADY_COMPRESSED) else zipfile.ZIP_DEFLATED
            entry.external_attr = 0o644 << 16
            with archive.open(entry, "w") as member:
                member.writelines(pieces)


def write_folder(folder: Path, files: Files, progress: Progress) -> None:
    """The folder may hold other things already, but nothing that has the name of one of these."""
    names = sorted({PurePosixPath(name).parts[0] for name in files})
    _require_free(folder, names)
    existed = folder.is_dir()
    partial = (folder if existed else folder.parent) / f".{uuid.uuid4().hex}.partial"
    try:
        for name, pieces in _each(files, progress):
            (partial / name).parent.mkdir(parents=True, exist_ok=True)
            with (partial / name).open("wb") as stream:
                stream.writelines(pieces)
        _require_free(folder, names)  # again, as writing can take long
        if existed:
            for name in names:
                (partial / name).rename(folder / name)
        else:
            partial.rename(folder)
    except OSError as error:
        raise ResightError(f"{folder} could not be written: {error.strerror}.") from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _require_free(folder: Path, names: Iterable[str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise ResightError(f"{folder} is a file, and this format has several. Give a folder, or a path ending in .zip.")
    if taken := [name for name in names if os.path.lexists(folder / name)]:
        raise ResightError(f"{folder} already holds {', '.join(taken)}. Give a new folder; nothing was overwritten.")


def _each(files: Files, progress: Progress) -> Iterator[tuple[str, Iterable[bytes]]]:
    for done, file in enumerate(files.items()):
        progress("Writing files", done, len(files))
        yield file
    progress("Writing files", len(files), len(files))
