"""The Teach screen's slow work, as tasks."""

from functools import lru_cache

from reid_core.arrays import Rgb
from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import StoredPhoto
from reid_core.geometry import Box
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.finder import TAUGHT_SIDE, find_boxes
from resight.workbench.state.tasks import RecentTasks, Task

SHOWN_SIDE = 1350

_seen: RecentTasks[list[tuple[Box, float]]] = RecentTasks(64)


def seeing(catalog: Catalog, photo: StoredPhoto, settings: Settings) -> Task[list[tuple[Box, float]]]:
    """What the detector in use finds in a recorded photo. Changes no record."""

    def see(_: object) -> list[tuple[Box, float]]:
        frame = Frame(catalog.store.photo(photo))
        return find_boxes(frame.picture(frame.box, TAUGHT_SIDE), frame.box, settings)

    return _seen.get((photo.digest, settings), "Looking at the photo", see)


@lru_cache(4)
def picture_of(catalog: Catalog, photo: StoredPhoto) -> Rgb:
    frame = Frame(catalog.store.photo(photo))
    return frame.picture(frame.box, SHOWN_SIDE)
