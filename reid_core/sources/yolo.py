"""YOLO labels: a text file for each photo, with a box or a polygon on each line."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from reid_core.errors import BadFile
from reid_core.sources import cells
from reid_core.sources.documents import is_animal, laid_out_as, species_of
from reid_core.sources.entry import Entry, Outline, listed_entry
from reid_core.sources.member import Member, is_image, with_slashes
from reid_core.sources.options import ReadOptions
from reid_core.sources.table import read_table
from reid_core.sources.text import decoded
from reid_core.sources.trees import Tree

KIND = "YOLO"
SUFFIXES = frozenset({".yaml", ".yml"})


@dataclass(frozen=True)
class Classes:
    names: dict[int, str] = field(default_factory=dict)
    are_individuals: bool = False
    has_keypoints: bool = False


def read_classes(settings: Member) -> Classes:
    import yaml

    try:
        document = yaml.load(decoded(settings.content()), yaml.BaseLoader)  # every value is text, so 007 stays 007
    except (yaml.YAMLError, RecursionError) as error:
        raise BadFile(str(settings.path), f"this is not YAML ({' '.join(str(error).split())[:160]})") from error
    with laid_out_as(KIND, str(settings.path)):
        names = document["names"].items() if isinstance(document["names"], dict) else enumerate(document["names"])
        by_number = {int(number): name.strip() for number, name in names}
        return Classes(by_number, document.get("classes") == "individuals", "kpt_shape" in document)


def dataset_entries(settings: Member, tree: Tree, options: ReadOptions) -> list[Entry]:
    """Every photo in the folder of `data.yaml`. One without a label file is left to the detector."""
    classes, root, entries = read_classes(settings), settings.path.parent, []
    rows = defaultdict(list)
    for sheet in tree.at(root / "animals.csv"):  # as Resight exports it: a row for each line of the label files
        for row in read_table(sheet, options).entries:
            rows[with_slashes(row.file)].append(row)
    for photo in (member for member in tree.under(root) if is_image(member.path)):
        path = photo.path.relative_to(root).with_suffix(".txt")
        apart = "labels/".join(f"/{path}".rsplit("images/", 1))[1:]
        labels = tree.at(root / apart) or tree.at(root / path)
        entry = listed_entry("").held_by(photo, str(photo.path.relative_to(root)))
        animals = _labelled(entry, labels[0], classes, options.threshold) if labels else [entry]
        if (listed := rows[entry.file]) and len(listed) != len(animals):
            animals = [entry.failed("its label file and animals.csv differ in their number of animals")]
        elif listed:
            pairs = zip(listed, animals, strict=True)
            animals = [replace(row.held_by(photo, entry.file), outlines=each.outlines) for row, each in pairs]
        entries += animals
    return entries


def label_entries(files: Sequence[Member], root: PurePosixPath, classes: Classes, threshold: float) -> list[Entry]:
    """Label files without their photos, which are listed without a suffix."""
    texts = {member.path.relative_to(root): member for member in files if member.suffix == ".txt"}
    texts = {path: member for path, member in texts.items() if "labels" in path.parts} or texts
    return [
        entry
        for path, member in texts.items()
        if path.name != "classes.txt"
        for file in [f"/{path.with_suffix('')}".rpartition("/labels/")[2].lstrip("/")]
        for entry in _labelled(listed_entry(file), member, classes, threshold)
    ]


def _labelled(photo: Entry, labels: Member, classes: Classes, threshold: float) -> list[Entry]:
    entries = []
    for number, line in enumerate(decoded(labels.content()).splitlines(), 1):
        if not line.strip():
            continue
        try:
            kind, *values = map(cells.number, line.split())
            outline, label = _outline(values[:4] if classes.has_keypoints else values), classes.names.get(int(kind), "")
        except ValueError as error:
            cause = f"line {number} is not a class number and then a box or a polygon in fractions from 0 to 1"
            raise BadFile(str(labels.path), cause) from error
        if outline.confidence < threshold:
            continue
        if classes.are_individuals:
            entries.append(replace(photo, individual=label or None, outlines=(outline,)))
        elif is_animal(label):
            entries.append(replace(photo, species=species_of(label), outlines=(outline,)))
    return entries or [replace(photo, outlines=())]


def _outline(values: list[float]) -> Outline:
    """A prediction's line ends with its confidence."""
    confidence = values.pop() if len(values) % 2 else 1.0
    if len(values) < 4 or not all(-0.5 <= value <= 1.5 for value in [*values, confidence]):
        raise ValueError(values)
    if len(values) > 4:
        return Outline(polygons=(tuple(values),), fractions=True, confidence=confidence)
    x, y, width, height = values
    return Outline((x - width / 2, y - height / 2, width, height), fractions=True, confidence=confidence)
