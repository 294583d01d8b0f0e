"""The files around a source: a folder on disk, or those that arrived together in a ZIP or an upload."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path, PurePath, PurePosixPath
from typing import Protocol

from reid_core.errors import ResightError
from reid_core.sources.member import Member, is_hidden, is_image, member_path

_DEEPEST = 100  # folders


class Tree(Protocol):
    def at(self, path: PurePosixPath) -> list[Member]:
        """Those spelled so, or else alike: in another letter case, or a photo without its suffix."""

    def under(self, folder: PurePosixPath) -> list[Member]:
        """At any depth, sorted, and without hidden files."""


class Disk:
    """What lies outside `within` is as if it were not there."""

    def __init__(self, within: str | None) -> None:
        self._within = within
        self._member = cache(Member.on_disk)
        self._listing = cache(_listing)

    def at(self, path: PurePosixPath) -> list[Member]:
        found = self._spelled(Path(path)) if len(path.parts) < _DEEPEST else []
        return [self._member(each) for each in found if self._may_read(each)]

    def under(self, folder: PurePosixPath) -> list[Member]:
        return list(map(self._member, walk(Path(folder), self._may_read)))

    def _may_read(self, path: Path) -> bool:
        return self._within is None or Path(os.path.realpath(path)).is_relative_to(self._within)

    def _spelled(self, path: Path) -> list[Path]:
        if os.path.lexists(path):
            return [path]
        folders = self._spelled(path.parent) if path.name else []
        return [folder / name for folder in folders for name in self._listing(folder).get(folded(path.name), ())]


class Bundle:
    def __init__(self, members: Iterable[Member]) -> None:
        self._members = sorted(members, key=lambda member: member.path)

    def at(self, path: PurePosixPath) -> list[Member]:
        path = member_path(str(path))
        alike = self._by_spelling.get(folded(str(path)), [])
        return [member for member in alike if member.path == path] or alike

    def under(self, folder: PurePosixPath) -> list[Member]:
        inside = (member for member in self._members if member.path.parts[: len(folder.parts)] == folder.parts)
        return [member for member in inside if not any(map(is_hidden, member.path.parts))]

    @cached_property
    def _by_spelling(self) -> dict[str, list[Member]]:
        index = defaultdict(list)
        for member in self._members:
            for spelling in spellings(member.path):
                index[spelling].append(member)
        return index


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def spellings(path: PurePath) -> list[str]:
    name = path.as_posix()
    return [folded(name), folded(name.removesuffix(path.suffix))] if is_image(path) else [folded(name)]


def walk(
    folder: Path, may_read: Callable[[Path], bool] = lambda _: True, ancestors: frozenset[Path] = frozenset()
) -> Iterator[Path]:
    if (real := folder.resolve()) in ancestors or not may_read(folder):  # the first is a link back up the tree
        return
    try:
        for child in sorted(child for child in folder.iterdir() if not is_hidden(child.name)):
            if child.is_dir():
                yield from walk(child, may_read, ancestors | {real})
            elif may_read(child):
                yield child
    except OSError as error:
        raise ResightError(f"{folder}: the folder cannot be read ({error.strerror})") from error


def _listing(folder: Path) -> dict[str, list[str]]:
    index = defaultdict(list)
    try:
        for child in sorted(folder.iterdir()):
            for spelling in spellings(PurePath(child.name)):
                index[spelling].append(child.name)
    except (OSError, ValueError):
        return {}
    return index
