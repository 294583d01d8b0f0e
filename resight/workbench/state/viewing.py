"""The clip that one person is going through on the Video screen."""

import io
import threading
import uuid
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any

from cachetools import LRUCache

from reid_core.catalog.api import Catalog
from reid_core.catalog.tracks import ClipIdentification, Track, TrackReview
from reid_core.media.video import Clip
from reid_core.progress import Progress
from reid_core.video.rendering import Caption, preview, write_annotated
from reid_core.video.tracking import Tracking
from resight.workbench.state.tasks import Result, Task

MOST_VIEWINGS = 4
ANNOTATING = "Drawing the names"


@dataclass(eq=False)
class Viewing:
    catalog: Catalog
    clip: Clip
    chosen: int | None = None  # the number of the track on show
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    _tasks: dict[str, tuple[Hashable, Task[Any]]] = field(default_factory=dict)  # the latest of each kind, with its key
    _reviewed: dict[Track, Track] = field(default_factory=dict)

    def identifying(self, crops: bool, tracking: Tracking) -> Task[ClipIdentification]:
        def identify(progress: Progress) -> ClipIdentification:
            self.chosen, self._reviewed = None, {}
            return self.catalog.identify_clip(self.clip, crops, tracking=tracking, progress=progress)

        return self._task("Reading the clip", (crops, tracking, self.catalog.settings), identify)

    def previewing(self, result: ClipIdentification) -> Task[bytes]:
        return self._task("Preparing the player", (), lambda progress: preview(self.clip, result.seconds, progress))

    def reviewing(self, result: ClipIdentification) -> Task[TrackReview]:
        """The chosen track, which at first is the most prominent one that is undecided."""
        self.chosen = self.chosen or self._first_undecided(result) or result.tracks[0].number
        track = next(each for each in result.tracks if each.number == self.chosen)

        def review(progress: Progress) -> TrackReview:
            fresh = self.catalog.review_track(result, track)
            self._reviewed[track] = fresh.track
            return fresh

        return self._task("Searching the catalog", (track, self.catalog.record.revision), review)

    def move_on(self, result: ClipIdentification) -> None:
        self.chosen = self._first_undecided(result) or self.chosen

    def as_reviewed(self, result: ClipIdentification) -> ClipIdentification:
        """With the newer candidates of the tracks that have been on show."""
        return replace(result, tracks=[self._reviewed.get(track, track) for track in result.tracks])

    def captions(self, result: ClipIdentification) -> tuple[Caption, ...]:
        return tuple(track.caption(self.catalog.record) for track in self.as_reviewed(result).in_order_of_appearance)

    def annotating(self, captions: tuple[Caption, ...]) -> Task[bytes]:
        def annotate(progress: Progress) -> bytes:
            write_annotated(file := io.BytesIO(), self.clip, captions, progress)
            return file.getvalue()

        return self._task(ANNOTATING, captions, annotate)

    def is_annotating(self, captions: tuple[Caption, ...]) -> bool:
        return ANNOTATING in self._tasks and self._tasks[ANNOTATING][0] == captions

    def stop(self) -> None:
        for _, task in self._tasks.values():
            task.stop()

    def _task(self, stage: str, key: Hashable, work: Callable[[Progress], Result]) -> Task[Result]:
        """It stops the former one of its kind. One that failed is tried again."""
        if stage in self._tasks:
            former_key, former = self._tasks[stage]
            if former_key == key and not former.failed:
                return former
            former.stop()
        self._tasks[stage] = key, (task := Task(stage, work))
        return task

    def _first_undecided(self, result: ClipIdentification) -> int | None:
        return next((track.number for track in result.tracks if not track.recorded(self.catalog.record)), None)


_viewings: LRUCache[str, Viewing] = LRUCache(MOST_VIEWINGS)
_lock = threading.Lock()


def keep_viewing(viewing: Viewing) -> str:
    with _lock:
        _viewings[viewing.id] = viewing
    return viewing.id


def kept_viewing(viewing_id: str | None) -> Viewing | None:
    with _lock:
        return _viewings.get(viewing_id or "")


def close_viewing(viewing_id: str | None) -> None:
    with _lock:
        if viewing := _viewings.pop(viewing_id or "", None):
            viewing.stop()
