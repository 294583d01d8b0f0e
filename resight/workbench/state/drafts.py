"""The masks that are open in the editor, each with its encoded photo. Only the last few are held."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

from reid_core.catalog.masks import mask_key
from reid_core.geometry import Box, Region
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import Photo
from reid_core.models.hub import SEGMENTER, model_folder
from reid_core.progress import Progress
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.interactive import MaskDraft
from resight.workbench.state.tasks import RecentTasks, Task

PICTURE_SIDE = 1500
STAGE = "Getting the photo ready for clicks"


class OpenMask:
    def __init__(self, photo: Photo, region: Region | None, others: Sequence[Region]) -> None:
        self.draft = MaskDraft(Frame(photo), region, others)
        self.others = self.draft.others_outlines()
        self._jpeg = lru_cache(4)(lambda view: to_jpeg(self.draft.frame.picture(view, PICTURE_SIDE)))

    def pictures(self, close_up: Box | None = None) -> dict[Box, bytes]:
        """The coarsest first."""
        return {view: self._jpeg(view) for view in (self.draft.frame.box, self.draft.view, close_up) if view}


_open: RecentTasks[OpenMask] = RecentTasks(12)
# A mask is shown at once, and readied for clicks meanwhile: the one on show and the next, but none that was passed.
_unprepared: deque[MaskDraft] = deque(maxlen=2)
_preparing = ThreadPoolExecutor(1)


def _prepare_next() -> None:
    if _unprepared:
        _unprepared.popleft().prepare()


def opening(photo: Photo, region: Region | None, others: Sequence[Region]) -> Task[OpenMask]:
    """Without a region, for an animal that has no mask yet."""

    def prepare(progress: Progress) -> OpenMask:
        from reid_core.segmentation.segmenter import load_segmenter

        model_folder(SEGMENTER, progress)
        progress(STAGE, 0, 1)
        load_segmenter()
        opened = OpenMask(photo, region, others)
        opened.pictures()
        _unprepared.append(opened.draft)
        _preparing.submit(_prepare_next)
        return opened

    masks = (each and mask_key(photo.digest, each) for each in (region, *others))
    return _open.get((photo.digest, *masks), STAGE, prepare)
