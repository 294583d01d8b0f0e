"""Files that arrive together and not on disk: the members of a ZIP, or one upload."""

import posixpath
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath

from reid_core.errors import BadFile, ResightError
from reid_core.media.photo import Photo, open_photo
from reid_core.sources.entry import Entry
from reid_core.sources.folder import entry_in_folders, folder_side, is_hidden, is_image
from reid_core.sources.rows import has_file_column, read_rows
from reid_core.sources.table import TABLE_SUFFIXES, table_entries, with_slashes


@dataclass(frozen=True)
class Member:
    path: PurePosixPath
    read: Callable[[str], bytes]  # given the name to use in errors

    def load(self, name: str) -> Photo:
        return open_photo(self.read(name), name)


def member_path(name: str) -> PurePosixPath:
    return PurePosixPath(posixpath.normpath(with_slashes(name)).lstrip("/"))


def read_bundle(members: list[Member]) -> list[Entry]:
    """Follows the labels table if there is one, and else the folders."""
    if table := labels_table(members):
        return _follow_table(table, members)
    return _follow_folders([member for member in _visible(members) if is_image(member.path)])


def labels_table(members: list[Member]) -> Member | None:
    tables = list(filter(_holds_labels, _visible(members)))
    tables = [table for table in tables if table.path.stem.lower() == "labels"] or tables
    if len(tables) > 1:
        raise ResightError(f"{tables[0].path} and {tables[1].path} both list photos; bring in one table at a time")
    return tables[0] if tables else None


def _visible(members: list[Member]) -> list[Member]:
    visible = (member for member in members if not any(map(is_hidden, member.path.parts)))
    return sorted(visible, key=lambda member: member.path)


def _holds_labels(member: Member) -> bool:
    if member.path.suffix.lower() not in TABLE_SUFFIXES:
        return False
    name = str(member.path)
    if member.path.name.lower() in ("labels.csv", "labels.tsv"):
        return True  # so that a fault in its header is reported
    try:
        return has_file_column(member.read(name), name)
    except BadFile:
        if member.path.suffix.lower() == ".txt":  # most likely a note
            return False
        raise


def _follow_table(table: Member, members: list[Member]) -> list[Entry]:
    name = str(table.path)
    rows = read_rows(table.read(name), name)
    wanted = {row["file"]: member_path(f"{table.path.parent}/{row['file']}") for row in rows.values()}
    namesakes = Counter(path.name for path in set(wanted.values()))
    held: dict[PurePosixPath, list[Member]] = {}
    for member in members:
        held.setdefault(member.path, []).append(member)

    def load(file: str) -> Photo:
        path = wanted[file]
        if path not in held and namesakes[path.name] == 1:  # files picked one by one lose their folders
            path = table.path.parent / path.name
        if path not in held:
            raise BadFile(file, f"{name} lists this photo, but it did not come with the table")
        if len(held[path]) > 1:
            raise BadFile(file, "several photos came with this name; bring them in their folders")
        return held[path][0].load(file)

    return table_entries(rows, name, load)


def _follow_folders(photos: list[Member]) -> list[Entry]:
    folders = [photo.path.parts[:-1] for photo in photos]
    one_top_folder = len({parts[:1] for parts in folders}) == 1
    wrapped = one_top_folder and any(len(parts) > 1 and not folder_side(parts[1]) for parts in folders)
    return [
        entry_in_folders(str(photo.path), parts[1:] if wrapped else parts, partial(photo.load, str(photo.path)))
        for photo, parts in zip(photos, folders, strict=True)
    ]
