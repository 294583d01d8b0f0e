"""Names that are filed as keywords under a parent, such as `Individual|F12`, in a photo or in its sidecar."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from reid_core.errors import BadFile, ResightError
from reid_core.media.xmp import Keyword, keywords_in
from reid_core.sources.entry import SIDES, Entry
from reid_core.sources.member import Member
from reid_core.sources.options import Question
from reid_core.sources.trees import Tree, folded


def named_by_keywords(entries: Sequence[Entry], tree: Tree, parent: str) -> list[Entry]:
    """Names that the entries have already stay."""
    levels = tuple(folded(level.strip()) for level in parent.split("|"))
    named, found_any = [], False
    for entry in entries:
        try:
            below = _below(levels, _keywords(entry.member, entry.file, tree)) if entry.member else []
        except BadFile as error:
            named.append(entry.failed(error.cause))
            continue
        found_any |= bool(below)
        named.append(_named(entry, below) if below and not entry.individual else entry)
    if not found_any:
        problem = f'No photo has a keyword under "{parent}".'
        if parents := parents_in(entries, tree):
            raise Question(problem, "keyword_parent", parents)
        raise ResightError(f"{problem} Have your photo manager write its keywords to the files, or to XMP sidecars.")
    return named


def parents_in(entries: Iterable[Entry], tree: Tree) -> tuple[str, ...]:
    parents = set()
    for entry in entries:
        with suppress(BadFile):
            keywords = _keywords(entry.member, entry.file, tree) if entry.member else []
            parents |= {"|".join(keyword[:depth]) for keyword in keywords for depth in range(1, min(3, len(keyword)))}
    return tuple(sorted(parents))


def _keywords(photo: Member, file: str, tree: Tree) -> list[Keyword]:
    """A sidecar's come first, as they are the later word."""
    for name in (photo.path.name, photo.path.stem):
        for sidecar in tree.at(photo.path.with_name(f"{name}.xmp")):
            if keywords := keywords_in(sidecar.read(file), file):
                return keywords
    return keywords_in(packet, file) if (packet := photo.header().xmp) else []


def _below(parent: Keyword, keywords: list[Keyword]) -> list[Keyword]:
    below = [
        keyword[start + len(parent) :]
        for keyword in keywords
        for start in range(len(keyword) - len(parent))
        if tuple(map(folded, keyword[start : start + len(parent)])) == parent
    ]
    groups = {levels[:depth] for levels in below for depth in range(len(levels))}
    return [levels for levels in below if levels not in groups]


def _named(entry: Entry, below: list[Keyword]) -> Entry:
    """The name is the last level, unless that is a side."""
    sides = [
        levels[-1].lower() if len(levels) > 1 and levels[-1].lower() in SIDES.values() else None for levels in below
    ]
    names = list(dict.fromkeys(levels[-2 if side else -1] for levels, side in zip(below, sides, strict=True)))
    return replace(entry, side=entry.side or (sides[0] if len(sides) == 1 else None)).named(names)
