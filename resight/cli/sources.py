"""Reads the source named on a command line."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from reid_core.errors import BadFile
from reid_core.media.files import read_file
from reid_core.sources import Entry, read_source
from reid_core.sources.bundle import Member, labels_table, member_path
from resight.cli.terminal import say


def entries_of(source: Path) -> list[Entry]:
    """A folder is read by its subfolders' names, which may surprise someone who keeps a labels table in it."""
    entries = read_source(source)
    for path in sorted(source.iterdir()) if source.is_dir() else ():
        with suppress(BadFile):
            if labels_table([Member(member_path(path.name), partial(read_file, path))]):
                say(f"Warning: {path} is ignored. To use its labels, give the table instead of the folder.")
    return entries
