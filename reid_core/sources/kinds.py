"""Recognises what kind of source a path or an upload is, and reads it."""

import io
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from reid_core.errors import BadFile, ResightError
from reid_core.media.files import check_file_size
from reid_core.media.formats import FORMAT_NAMES
from reid_core.media.header import Header, read_header
from reid_core.sources import camtrap_dp, wildbook, yolo
from reid_core.sources.archive import archive_members
from reid_core.sources.bundle import detections_in, labels_table, package_in
from reid_core.sources.clocks import with_clocks_shifted
from reid_core.sources.detections import read_document, with_detections
from reid_core.sources.entry import listed_entry
from reid_core.sources.folder import read_folders
from reid_core.sources.keywords import named_by_keywords
from reid_core.sources.locating import PhotoFolder
from reid_core.sources.member import Member, is_image, member_path
from reid_core.sources.options import ReadOptions
from reid_core.sources.reading import Reading
from reid_core.sources.table import TABLE_SUFFIXES, read_table
from reid_core.sources.trees import Bundle, Disk, Tree

Uploads = Sequence[tuple[str, bytes | Path]]  # relative paths, and their bytes or where those are kept
_TOP = PurePosixPath()


def read(source: Path | Uploads, options: ReadOptions) -> Reading:
    try:
        reading = _read_path(source, options) if isinstance(source, Path) else _read_uploads(source, options)
        if not (entries := reading.entries):
            name = str(source) if isinstance(source, Path) else source[0][0] if len(source) == 1 else "The upload"
            raise BadFile(name, f"it holds no photo ({FORMAT_NAMES})")
        if options.keyword_parent:
            entries = named_by_keywords(entries, reading.tree, options.keyword_parent)
        if detections := options.detections or reading.detections:
            entries = with_detections(entries, detections, options)
        return replace(reading, entries=with_clocks_shifted(entries, options.shift_clock))
    except BadFile as error:  # not one file of a batch: nothing can go on
        raise ResightError(str(error)) from error


def _read_path(source: Path, options: ReadOptions) -> Reading:
    if not os.access(source, os.F_OK):
        raise BadFile(str(source), "there is no such file or folder")
    disk, member = Disk(options.within), Member.on_disk(source)
    if source.is_dir():
        members, depth = disk.under(member.path), len(member.path.parts)
        if package := package_in([each for each in members if len(each.path.parts) == depth + 1], options):
            return _follow(package, disk, options)
        return read_folders("folder", members, depth, options, disk, may_be_wrapped=False)
    if member.suffix == ".zip":
        return _read_bundle(archive_members(source, str(source)), options)
    if is_image(source):
        return Reading("photo", [listed_entry("").held_by(member, source.name)], tree=disk)
    if member.suffix in TABLE_SUFFIXES | yolo.SUFFIXES | {".json"}:
        return _follow(member, disk, options)
    advice = 'save a spreadsheet as .xlsx or "CSV UTF-8"'
    raise BadFile(str(source), f"this is not a folder, ZIP, photo, sheet, JSON file or data.yaml; {advice}")


def _read_uploads(files: Uploads, options: ReadOptions) -> Reading:
    """The loose files are one source and each ZIP is another, unless a loose file lists the ZIPs' photos."""
    loose, archives, unreadable = [], [], []
    for name, data in files:
        path = member_path(name)
        if path.suffix.lower() != ".zip" or path.name.startswith("."):
            loose.append(_uploaded(path, data))
            continue
        try:
            archives.append(archive_members(data if isinstance(data, Path) else io.BytesIO(data), name))
        except BadFile as error:
            unreadable.append(listed_entry(name).failed(error.cause))
    everything = Bundle([*loose, *(member for archive in archives for member in archive)])
    visible = Bundle(loose).under(_TOP)
    sheets = [
        member for member in visible if member.suffix in TABLE_SUFFIXES - {".txt"} and len(member.path.parts) == 1
    ]
    if listing := _listing(visible, options) or (sheets[0] if len(sheets) == 1 else None):
        reading = _follow(listing, everything, options)
    else:
        parts = [read_folders("upload", visible, 0, options, everything)]
        parts += [_read_bundle(each, options) for each in archives]
        clips, parts = tuple(clip for part in parts for clip in part.clips), [part for part in parts if part.entries]
        entries = [entry for part in parts for entry in part.entries]
        reading = replace(parts[0] if len(parts) == 1 else Reading("upload", entries, tree=everything), clips=clips)
    # Someone who picks a detector's file along with the photos means it to be used.
    detections = detections_in([member for member in visible if len(member.path.parts) == 1 and member is not listing])
    return replace(reading, entries=reading.entries + unreadable, detections=detections)


def _read_bundle(members: list[Member], options: ReadOptions) -> Reading:
    visible = (bundle := Bundle(members)).under(_TOP)
    if listing := _listing(visible, options):
        return _follow(listing, bundle, options)
    return read_folders("ZIP", visible, 0, options, bundle)


def _listing(members: list[Member], options: ReadOptions) -> Member | None:
    return package_in([each for each in members if len(each.path.parts) <= 2], options) or labels_table(
        members, options
    )


def _follow(listing: Member, tree: Tree, options: ReadOptions) -> Reading:
    """Reads a file that lists photos, and finds them."""
    if listing.suffix in yolo.SUFFIXES:
        return Reading(f"{yolo.KIND} data set", yolo.dataset_entries(listing, tree, options), tree=tree)
    if listing.path.name.lower() == camtrap_dp.DESCRIPTOR:
        reading = Reading(camtrap_dp.KIND, camtrap_dp.camtrap_entries(listing, tree, options))
    else:
        reading = read_document(listing, options) if listing.suffix == ".json" else read_table(listing, options)
    folder = _photo_folder(listing, tree, reading.kind, options)
    return replace(reading, entries=folder.locate(reading.entries), tree=folder.tree)


def _photo_folder(listing: Member, tree: Tree, kind: str, options: ReadOptions) -> PhotoFolder:
    if options.photos:
        if not Path(options.photos).is_dir():
            raise BadFile(options.photos, "there is no such folder of photos")
        return PhotoFolder(Disk(options.within), PurePosixPath(Path(options.photos).as_posix()), searched=True)
    folder, is_json = listing.path.parent, listing.suffix == ".json"
    folder = folder.parent if is_json and folder.name == "annotations" else folder
    if isinstance(tree, Bundle):
        return PhotoFolder(tree, folder, True, f"{listing.path} lists this photo, but it did not come with the table")
    return PhotoFolder(tree, folder, searched=is_json or kind == wildbook.KIND)  # they list names without folders


def _uploaded(path: PurePosixPath, data: bytes | Path) -> Member:
    if isinstance(data, Path):
        return replace(Member.on_disk(data), path=path)
    return Member(path, partial(_checked, data), partial(_header, data))


def _checked(data: bytes, name: str) -> bytes:
    check_file_size(len(data), name)
    return data


def _header(data: bytes) -> Header:
    return read_header(io.BytesIO(data))
