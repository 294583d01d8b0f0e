"""Reads the source named on a command line."""

from contextlib import suppress
from pathlib import Path

from reid_core.errors import BadFile
from reid_core.sources import Entry, ReadOptions
from reid_core.sources.bundle import labels_table
from reid_core.sources.kinds import read
from reid_core.sources.member import Member, is_hidden
from reid_core.sources.options import AS_IT_IS
from reid_core.sources.reading import Reading
from resight.cli.terminal import say


def entries_of(source: Path, options: ReadOptions = AS_IT_IS) -> list[Entry]:
    return reading_of(source, options).entries


def reading_of(source: Path, options: ReadOptions) -> Reading:
    """A folder is read by its subfolders' names, which may surprise someone who keeps a labels table in it."""
    reading = read(source, options)
    for path in sorted(source.iterdir()) if reading.kind == "folder" else ():
        with suppress(BadFile):
            if not is_hidden(path.name) and labels_table([Member.on_disk(path)], options):
                say(f"Warning: {path} is ignored. To use its labels, give the table instead of the folder.")
    for clip in reading.clips:
        say(f"Skipped: {clip}: clips are not imported; use `resight identify` or the Video screen")
    return reading
