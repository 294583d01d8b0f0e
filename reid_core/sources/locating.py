"""Finds the photos that a file lists, though they have moved since. A doubtful match is no match."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from reid_core.sources.entry import Entry, unlocated
from reid_core.sources.member import Member, is_image, member_path, with_slashes
from reid_core.sources.trees import Tree, folded, spellings

_WEB_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_FROM_THE_ROOT = re.compile(r"/|[a-z]:/", re.IGNORECASE)
_LONGEST_TAIL = 12  # folders


@dataclass(frozen=True)
class PhotoFolder:
    tree: Tree
    path: PurePosixPath
    searched: bool  # whether its photos may lie deeper or shallower than they are listed
    absence: str = "there is no such file"

    def locate(self, entries: Iterable[Entry]) -> list[Entry]:
        """The entries, able to load their photos or to say why not."""
        entries = list(entries)
        found = self.find({entry.file for entry in entries if entry.load is unlocated})
        return [self._located(entry, found[entry.file]) if entry.load is unlocated else entry for entry in entries]

    def find(self, files: Iterable[str]) -> dict[str, list[Member]]:
        found = {file: self._exactly(with_slashes(file)) for file in files}
        taken = {member for members in found.values() for member in members}
        guesses = {file: self._moved(with_slashes(file)) for file, members in found.items() if not members}
        claims = defaultdict(set)
        for file, members in guesses.items():
            for member in members:
                claims[member].add(folded(str(member_path(file))))
        return found | {
            file: [] if len(members) == 1 and (members[0] in taken or len(claims[members[0]]) > 1) else members
            for file, members in guesses.items()
        }

    def _exactly(self, file: str) -> list[Member]:
        if is_web_address(file):
            return []
        return self.tree.at(PurePosixPath(file) if _FROM_THE_ROOT.match(file) else self.path / file)

    def _moved(self, file: str) -> list[Member]:
        if is_web_address(file) or not (self.searched or _FROM_THE_ROOT.match(file)):
            return []
        parts = [part for part in member_path(file).parts if part != ".."]
        if self.searched and (deeper := self._by_tail.get(folded("/".join(parts)))):
            return deeper
        tails = (self.path.joinpath(*parts[start:]) for start in range(max(0, len(parts) - _LONGEST_TAIL), len(parts)))
        return next(filter(None, map(self.tree.at, tails)), [])

    @cached_property
    def _by_tail(self) -> dict[str, list[Member]]:
        index = defaultdict(list)
        for member in self.tree.under(self.path):
            parts = member.path.parts
            for start in range(max(0, len(parts) - _LONGEST_TAIL), len(parts)) if is_image(member.path) else ():
                for spelling in spellings(PurePosixPath(*parts[start:])):
                    index[spelling].append(member)
        return index

    def _located(self, entry: Entry, members: list[Member]) -> Entry:
        file = with_slashes(entry.file)
        if len(members) == 1:
            as_found = PurePosixPath(*members[0].path.parts[-1 - file.count("/") :])
            file = str(as_found) if folded(file) in spellings(as_found) else file
            return entry.held_by(members[0], entry.former_file or file)
        entry = replace(entry, file=file)
        if members:
            return entry.failed("several photos have this name; list and bring them with their folders")
        if is_web_address(file):
            return entry.failed("Resight never fetches a web address; download the photo and list its path")
        return entry.failed(self.absence)


def is_web_address(file: str) -> bool:
    return bool(_WEB_ADDRESS.match(file))
