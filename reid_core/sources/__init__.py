"""Where photos to import come from: a folder, a ZIP, a labels table or an upload."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from reid_core.errors import BadFile, ResightError
from reid_core.media.formats import FORMAT_NAMES
from reid_core.media.photo import read_photo
from reid_core.sources.archive import archive_members
from reid_core.sources.bundle import read_bundle
from reid_core.sources.entry import Entry
from reid_core.sources.folder import is_image, photos_under, read_folder
from reid_core.sources.options import FIELDS, Question, ReadOptions, parse_column, parse_shift
from reid_core.sources.previewing import Camera, Preview
from reid_core.sources.table import TABLE_SUFFIXES, read_table
from reid_core.sources.uploads import read_uploads

__all__ = [
    "FIELDS",
    "Camera",
    "Entry",
    "Preview",
    "Question",
    "ReadOptions",
    "entries_from_uploads",
    "parse_column",
    "parse_shift",
    "photos_under",
    "preview",
    "read_source",
]
_AS_IT_IS = ReadOptions()


def read_source(source: Path, options: ReadOptions = _AS_IT_IS) -> list[Entry]:
    """The entries of a folder, a ZIP, a table or one photo. No photo is read until its entry is loaded."""
    try:
        return _at_least_one(_read_by_kind(source), str(source))
    except BadFile as error:  # not one file of a batch: nothing can go on
        raise ResightError(str(error)) from error


def entries_from_uploads(files: Sequence[tuple[str, bytes]], options: ReadOptions = _AS_IT_IS) -> list[Entry]:
    """The entries of (relative path, bytes) pairs: photos, ZIPs, or a table with its photos."""
    try:
        return _at_least_one(read_uploads(files), files[0][0] if len(files) == 1 else "The upload")
    except BadFile as error:
        raise ResightError(str(error)) from error


def preview(source: Path | Sequence[tuple[str, bytes]], options: ReadOptions = _AS_IT_IS) -> Preview:
    """Of a path or an upload. Raises what the import would raise, a Question included."""
    entries = read_source(source, options) if isinstance(source, Path) else entries_from_uploads(source, options)
    rows = tuple({"file": entry.file, "individual": entry.individual or ""} for entry in entries[:10])
    return Preview("photos", len(entries), len({entry.individual for entry in entries} - {None}), rows)


def _read_by_kind(source: Path) -> list[Entry]:
    if not os.access(source, os.F_OK):
        raise BadFile(str(source), "there is no such file or folder")
    if source.is_dir():
        return read_folder(source)
    if source.suffix.lower() == ".zip":
        return read_bundle(archive_members(source, str(source)))
    if source.suffix.lower() in TABLE_SUFFIXES:
        return read_table(source)
    if is_image(source):
        return [Entry(source.name, partial(read_photo, source))]
    raise BadFile(str(source), 'this is not a folder, ZIP, photo or CSV table; save a spreadsheet as "CSV UTF-8"')


def _at_least_one(entries: list[Entry], source: str) -> list[Entry]:
    if not entries:
        raise BadFile(source, f"it holds no photo ({FORMAT_NAMES})")
    return entries
