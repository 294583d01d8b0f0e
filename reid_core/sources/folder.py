"""Folders of photos: which files count, and what their paths say."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reid_core.media.video_formats import is_clip
from reid_core.sources.entry import SIDES, Entry, listed_entry
from reid_core.sources.member import Member, is_image
from reid_core.sources.options import FOLDER_FIELDS, Question, ReadOptions
from reid_core.sources.reading import Reading
from reid_core.sources.trees import Tree, walk

MOST_UNASKED = 20  # photos in a lone folder that is taken for one individual
_MADE_BY_A_CAMERA = re.compile(r"(^|/)DCIM(/\d{3}\w{5})?$")  # such as DCIM/100CANON


def photos_under(path: Path, clips: bool = False) -> list[Path]:
    """A folder's photos at any depth, sorted, and its clips too if asked."""
    return [file for file in walk(path) if is_image(file) or (clips and is_clip(file))]


def read_folders(
    kind: str, members: Sequence[Member], depth: int, options: ReadOptions, tree: Tree, may_be_wrapped: bool = True
) -> Reading:
    """`depth` is that of the source's root. A ZIP often wraps its folders in one more."""
    photos = [(member, member.path.parts[depth:]) for member in members if is_image(member.path)]
    folders = [parts[:-1] for _, parts in photos]
    one_top_folder = may_be_wrapped and len({parts[:1] for parts in folders}) == 1
    wrapped = one_top_folder and any(len(parts) > 1 and not _side(parts[1]) for parts in folders)
    entries = [_entry(member, "/".join(parts), parts[wrapped:-1], options) for member, parts in photos]
    if not options.folders:
        _require_plain_names([entry for entry in entries if entry.individual], one_top_folder and not wrapped)
    clips = tuple("/".join(member.path.parts[depth:]) for member in members if is_clip(member.path))
    return Reading(kind, entries, tree=tree, clips=clips)


def _require_plain_names(named: Sequence[Entry], by_the_top_folder: bool) -> None:
    """Photos under a wrong name never come up for review."""
    if card := next((entry for entry in named if "/DCIM/" in entry.file), None):
        doubt = f'The folder "{card.individual}" holds a memory card ({card.file})'
    elif by_the_top_folder and len(named) > MOST_UNASKED:
        doubt = f'All {len(named):,} photos are in the folder "{named[0].individual}"'
    else:
        return
    raise Question(f"{doubt}, and it may not be named after an individual.", "folders", FOLDER_FIELDS)


def _entry(member: Member, file: str, folders: Sequence[str], options: ReadOptions) -> Entry:
    """The first folder below the root names the individual; a deeper one may give the side."""
    is_a_label = folders and not _MADE_BY_A_CAMERA.search(str(member.path.parents[len(folders) - 1]))
    label = (folders[0].strip() or None) if is_a_label else None
    return replace(
        listed_entry(file).held_by(member, file),
        individual=label if options.folders in (None, "individual") and not options.keyword_parent else None,
        place=label if options.folders == "place" else None,
        encounter=label if options.folders == "encounter" else None,
        side=next(filter(None, map(_side, folders[1:])), None),
    )


def _side(folder: str) -> str | None:
    return SIDES.get(folder.strip().lower())
