"""Which of the files that arrived together, in a ZIP or an upload, says what the others are."""

import re
from collections.abc import Sequence
from contextlib import suppress

from reid_core.errors import BadFile, ResightError
from reid_core.sources import camtrap_dp, coco
from reid_core.sources.detections import kind_of
from reid_core.sources.documents import read_json
from reid_core.sources.member import Member, member_path
from reid_core.sources.options import AS_IT_IS, ReadOptions
from reid_core.sources.table import TABLE_SUFFIXES, has_file_column
from reid_core.sources.text import decoded


def package_in(members: Sequence[Member], options: ReadOptions) -> Member | None:
    """The file that makes them a Camtrap DP, a YOLO data set or a COCO one. It lies at the top, or one folder down."""
    laid_over = options.detections and member_path(options.detections).name
    packages = [member for member in members if member.path.name != laid_over and _is_package(member)]
    return _only(packages, "both describe photos; give one of these files as the source")


def _is_package(member: Member) -> bool:
    name = member.path.name.lower()
    if name == "data.yaml":
        return bool(re.search("names|train", decoded(member.content())))
    if name.endswith(("annotations.json", "coco.json")):
        return kind_of(read_json(member)) == coco.KIND
    return name == camtrap_dp.DESCRIPTOR


def detections_in(members: Sequence[Member]) -> Member | None:
    found = []
    for member in members:
        with suppress(BadFile):
            found += [member] if member.suffix == ".json" and kind_of(read_json(member)) else []
    return _only(found, "both hold detections; bring in one of them")


def labels_table(members: Sequence[Member], options: ReadOptions = AS_IT_IS) -> Member | None:
    tables = [member for member in members if _holds_labels(member, options)]
    tables = [table for table in tables if table.path.stem.lower() == "labels"] or tables
    return _only(tables, "both list photos; bring in one table at a time")


def _only(members: list[Member], problem: str) -> Member | None:
    if len(members) > 1:
        raise ResightError(f"{members[0].path} and {members[1].path} {problem}")
    return members[0] if members else None


def _holds_labels(member: Member, options: ReadOptions) -> bool:
    if member.suffix not in TABLE_SUFFIXES:
        return False
    if member.path.stem.lower() == "labels" and member.suffix != ".txt":
        return True  # so that a fault in its header is reported
    try:
        return has_file_column(member, options)
    except BadFile:
        if member.suffix == ".txt":  # most likely a note
            return False
        raise
