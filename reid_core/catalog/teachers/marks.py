"""What people have drawn or accepted, as photos that a detector can learn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from reid_core.catalog import queries
from reid_core.catalog.queries import Animal
from reid_core.catalog.record import Record
from reid_core.catalog.store import Store
from reid_core.errors import ResightError
from reid_core.geometry import Box, Origin
from reid_core.parallel import in_parallel
from reid_core.progress import Progress
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.marked import SAME_BOX, MarkedPhoto

REPLACED = "A later search replaced this find."  # the flag of an animal that no person deleted
UNTEACHING = Origin.ROUGH.value, Origin.BODY.value
HELD_INSIDE = 0.6  # of a box, for it to be a part of what another box shows


@dataclass(frozen=True)
class Marks:
    """One photo's animals: those to learn from, and the others."""

    examples: list[Animal]
    others: list[Animal]

    @property
    def digest(self) -> str:
        return self.examples[0].digest


def is_example(animal: Animal) -> bool:
    """A crop's rough mask shows nothing of finding, and a body would unteach the part that it was grown from."""
    return animal.mask_checked and animal.origin not in UNTEACHING


def marks_in(record: Record, counts: Callable[[Animal], bool] = is_example) -> list[Marks]:
    """Of the photos that have an example, oldest first."""
    photos = (list(each) for _, each in groupby(queries.animals(record, order="photo_id, id"), lambda a: a.photo_id))
    found = (Marks([a for a in animals if counts(a)], [a for a in animals if not counts(a)]) for animals in photos)
    return [marks for marks in found if marks.examples]


def count_marked(record: Record) -> int:
    """Photos with an example, without reading them."""
    sql = "SELECT count(DISTINCT photo_id) FROM live_animals WHERE mask_checked AND origin NOT IN (?, ?)"
    return int(record.value(sql, *UNTEACHING))


def require_marked(record: Record, what: str, fewest: int) -> None:
    if (count := count_marked(record)) < fewest:
        raise ResightError(
            f"{what} needs at least {fewest} photos with a box or mask that someone drew or accepted. "
            f"There are {count}. Mark them on the Teach screen."
        )


def removed_boxes(record: Record, photo_id: int) -> list[Box]:
    """Of the animals that were deleted by a person, and not by an undo or a later search."""
    sql = """SELECT x, y, width, height FROM animals JOIN masks ON masks.id = mask_id
        WHERE photo_id = ? AND deleted AND flag IS NOT ? AND (
            SELECT undoes IS NULL FROM changes JOIN actions ON actions.id = action_id
            WHERE table_name = 'animals' AND row_id = animals.id AND field = 'deleted' ORDER BY changes.id DESC LIMIT 1
        ) ORDER BY animals.id DESC"""
    return [Box(*row) for row in record.rows(sql, photo_id, REPLACED)]


def holds(box: Box, part: Box) -> bool:
    return (box & part).area >= HELD_INSIDE * part.area


def read_marked(
    store: Store,
    chosen: Sequence[Marks],
    long_side: int,
    progress: Progress,
    masks: bool = False,
    class_of: Callable[[Animal], int] = lambda animal: 0,
) -> list[MarkedPhoto]:
    def read(marks: Marks) -> MarkedPhoto:
        frame, boxes = Frame(store.photo(marks.examples[0])), [animal.box for animal in marks.examples]
        removed = removed_boxes(store.record, marks.examples[0].photo_id)
        return MarkedPhoto(
            frame.picture(frame.box, long_side),
            frame.box,
            boxes,
            [class_of(animal) for animal in marks.examples],
            [store.region(animal) for animal in marks.examples] if masks else (),
            # Around a marked fin, the rest of the body is the background that matters most.
            [animal.box for animal in marks.others if not any(holds(animal.box, box) for box in boxes)],
            [each for each in removed if all(each.iou(box) < SAME_BOX for box in boxes)],
        )

    return list(in_parallel(read, chosen, "Reading photos", progress))
