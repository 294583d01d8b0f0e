"""Where photos to import come from: a folder, a ZIP, a sheet, a data set, a detector's output or an upload."""

from pathlib import Path

from reid_core.sources.entry import Entry, Outline
from reid_core.sources.folder import photos_under
from reid_core.sources.kinds import Uploads, read
from reid_core.sources.options import AS_IT_IS, FIELDS, Question, ReadOptions, parse_column, parse_shift
from reid_core.sources.previewing import Camera, Preview, preview_of

__all__ = [
    "FIELDS",
    "Camera",
    "Entry",
    "Outline",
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


def read_source(source: Path, options: ReadOptions = AS_IT_IS) -> list[Entry]:
    """No photo's pixels are read until its entry is loaded."""
    return read(source, options).entries


def entries_from_uploads(files: Uploads, options: ReadOptions = AS_IT_IS) -> list[Entry]:
    """The entries of (relative path, bytes) pairs: photos, ZIPs, or a sheet with its photos."""
    return read(files, options).entries


def preview(source: Path | Uploads, options: ReadOptions = AS_IT_IS) -> Preview:
    """Of a path or an upload. Raises what the import would raise, a Question included."""
    return preview_of(read(source, options))
