"""Folders of photos: which files count, and what their paths say."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reid_core.media.video_formats import is_clip
from reid_core.sources.entry import SIDES, Entry, listed_entry
from reid_core.sources.member import Member, is_image
from reid_core.sources.options import ReadOptions
from reid_core.sources.trees import walk

_MADE_BY_A_CAMERA = re.compile(r"(^|/)DCIM(/\d{3}\w{5})?$")  # such as DCIM/100CANON


def photos_under(path: Path, clips: bool = False) -> list[Path]:
    """A folder's photos at any depth, sorted, and its clips too if asked."""
    return [file for file in walk(path) if is_image(file) or (clips and is_clip(file))]


def read_folders(members: Sequence[Member], depth: int, options: ReadOptions, may_be_wrapped: bool) -> list[Entry]:
    """`depth` is that of the source's root. A ZIP often wraps its folders in one more."""
    photos = [(member, member.path.parts[depth:]) for member in members if is_image(member.path)]
    folders = [parts[:-1] for _, parts in photos]
    one_top_folder = may_be_wrapped and len({parts[:1] for parts in folders}) == 1
    wrapped = one_top_folder and any(len(parts) > 1 and not _side(parts[1]) for parts in folders)
    return [_entry(member, "/".join(parts), parts[wrapped:-1], options) for member, parts in photos]


def _entry(member: Member, file: str, folders: Sequence[str], options: ReadOptions) -> Entry:
    """The first folder below the root names the individual; a deeper one may give the side."""
    is_a_label = folders and not _MADE_BY_A_CAMERA.search(str(member.path.parents[len(folders) - 1]))
    label = (folders[0].strip() or None) if is_a_label else None
    return replace(
        listed_entry(file).held_by(member, file),
        individual=label if options.folders == "individual" and not options.keyword_parent else None,
        place=label if options.folders == "place" else None,
        encounter=label if options.folders == "encounter" else None,
        side=next(filter(None, map(_side, folders[1:])), None),
    )


def _side(folder: str) -> str | None:
    return SIDES.get(folder.strip().lower())
