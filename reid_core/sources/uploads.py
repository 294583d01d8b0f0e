"""Files uploaded from a browser."""

import io
from collections.abc import Sequence
from functools import partial

from reid_core.errors import BadFile
from reid_core.media.files import check_file_size
from reid_core.sources.archive import archive_members
from reid_core.sources.bundle import Member, labels_table, member_path, read_bundle
from reid_core.sources.entry import Entry, failing


def read_uploads(files: Sequence[tuple[str, bytes]]) -> list[Entry]:
    """The loose files are one source and each ZIP is another, unless a loose table lists the ZIPs' photos."""
    loose, archives, unreadable = [], [], []
    for name, data in files:
        path = member_path(name)
        if path.suffix.lower() != ".zip" or path.name.startswith("."):
            loose.append(Member(path, partial(_checked, data)))
            continue
        try:
            archives.append(archive_members(io.BytesIO(data), name))
        except BadFile as error:
            unreadable.append(Entry(name, failing(name, error.cause)))
    bundles = [loose, *archives]
    if labels_table(loose):
        bundles = [[member for bundle in bundles for member in bundle]]
    return [entry for bundle in bundles for entry in read_bundle(bundle)] + unreadable


def _checked(data: bytes, name: str) -> bytes:
    check_file_size(len(data), name)
    return data
