"""A detector's output, as a source of its own or laid over another source's photos."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from reid_core.errors import BadFile
from reid_core.sources import coco, yolo
from reid_core.sources.documents import read_json
from reid_core.sources.entry import LABELS, Entry
from reid_core.sources.locating import PhotoFolder
from reid_core.sources.megadetector import megadetector_entries, speciesnet_entries
from reid_core.sources.member import Member, member_path
from reid_core.sources.options import ReadOptions
from reid_core.sources.reading import Reading
from reid_core.sources.trees import Bundle, Disk


def kind_of(document: Any) -> str | None:
    keys = set(document) if isinstance(document, dict) else set()
    if "predictions" in keys:
        return "SpeciesNet"
    return (coco.KIND if "annotations" in keys else "MegaDetector") if "images" in keys else None


def read_document(member: Member, options: ReadOptions) -> Reading:
    """Its photos are yet to be located."""
    document, name = read_json(member), str(member.path)
    if not (kind := kind_of(document)):
        raise BadFile(name, "this JSON is not that of MegaDetector, SpeciesNet, COCO or Camtrap DP")
    if kind == coco.KIND:
        return Reading(f"{kind} annotations", coco.coco_entries(document, name, options))
    read = speciesnet_entries if kind == "SpeciesNet" else megadetector_entries
    return Reading(f"{kind} detections", read(document, name, options.threshold))


def with_detections(entries: Sequence[Entry], file: Member | str, options: ReadOptions) -> list[Entry]:
    """A photo that the file does not list is left to the detector, and one that has its own boxes keeps them."""
    detected = read_document(file, options).entries if isinstance(file, Member) else _from_disk(Path(file), options)
    if not (by_photo := _by_photo(detected, entries)):
        name = str(file.path) if isinstance(file, Member) else file
        raise BadFile(name, "it lists none of these photos; give the detections that were made of them")
    return [
        merged
        for entry in entries
        for merged in (_merged(entry, by_photo[entry.member]) if entry.member in by_photo else [entry])
    ]


def _from_disk(path: Path, options: ReadOptions) -> list[Entry]:
    """A JSON file, or YOLO's `data.yaml` or folder of labels."""
    member, disk = Member.on_disk(path), Disk(options.within)
    if member.suffix in yolo.SUFFIXES:
        root, settings = member.path.parent, [member]
    elif path.is_dir():
        root, settings = member.path, disk.at(member.path / "data.yaml")
    else:
        return read_document(member, options).entries
    classes = yolo.read_classes(settings[0]) if settings else yolo.Classes()
    return yolo.label_entries(disk.under(root), root, classes, options.threshold)


def _by_photo(detected: list[Entry], entries: Sequence[Entry]) -> dict[Member | None, list[Entry]]:
    """The detector may have started from the same folder, or from a higher one, which only whole paths tell apart."""
    files = {entry.member: entry.file for entry in entries if entry.member}
    matched: dict[str, Member] = {}
    for paths in (files, {member: Path(member.path).resolve().as_posix() for member in files}):
        taken = set(matched.values())
        photos = {replace(each, path=member_path(path)): each for each, path in paths.items() if each not in taken}
        folder = PhotoFolder(Bundle(photos), PurePosixPath(), searched=True)
        found = folder.find({entry.file for entry in detected} - matched.keys())
        matched |= {file: photos[members[0]] for file, members in found.items() if len(members) == 1}
    by_photo: dict[Member | None, list[Entry]] = defaultdict(list)
    for entry in detected:
        if entry.file in matched:
            by_photo[matched[entry.file]].append(entry)
    return by_photo


def _merged(entry: Entry, detected: list[Entry]) -> list[Entry]:
    if entry.outlines is not None or all(each.outlines is None for each in detected):
        return [entry]
    if any(each.individual for each in detected):
        unnamed = replace(entry, individual=None, sex=None) if len(detected) > 1 else entry
        return [
            replace(
                unnamed,
                outlines=each.outlines,
                extra={**each.extra, **entry.extra},
                **{name: getattr(unnamed, name) or getattr(each, name) for name in LABELS},
            )
            for each in detected
        ]
    outlines = (replace(o, species=o.species or each.species) for each in detected for o in each.outlines or ())
    return [replace(entry, outlines=tuple(outlines))]
