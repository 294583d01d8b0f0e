"""Goes through a clip once, detecting in a few frames and following the animals between them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from reid_core.arrays import Grey, Rgb
from reid_core.geometry import Box
from reid_core.media.video import Reading
from reid_core.parallel import streamed
from reid_core.progress import Progress
from reid_core.segmentation.finder import TAUGHT_SIDE
from reid_core.video.choosing import quality
from reid_core.video.linking import Linker
from reid_core.video.motion import FLOW_SIDE
from reid_core.video.tracking import Tracking
from reid_core.video.trails import Detection, Sighting, Trail

Detect: TypeAlias = Callable[[Rgb, Box], list[Detection]]  # boxes in the frame, from a picture of it at any size

LOOKS_A_SECOND = 1.5
FLOWS_A_SECOND = 15
GLIMPSE_CONFIDENCE = 0.8  # for an animal that is seen in one frame only


@dataclass(frozen=True, eq=False)
class _Stretch:
    """A frame for the detector, and small copies of it and of those up to the next such frame."""

    frame: int
    time: float
    rgb: Rgb
    greys: list[tuple[float, Grey]]


def follow(reading: Reading, detect: Detect, tracking: Tracking, progress: Progress) -> list[Trail]:
    """In order of appearance."""
    linker, looks = Linker(reading.clip.box, tracking.overlap), 0
    for stretch, sightings in _looks(reading, detect, tracking.stride, progress):
        linker.carry(*stretch.greys[0])
        linker.link(sightings)
        for time, grey in stretch.greys[1:]:
            linker.carry(time, grey)
        looks += 1
    return [
        trail
        for trail in linker.trails
        if len(trail.sightings) >= min(2, looks) or trail.sightings[0].detection.confidence >= GLIMPSE_CONFIDENCE
    ]


def follow_whole_frame(reading: Reading, stride: int | None, progress: Progress) -> list[Trail]:
    """For a clip that is one animal, already cut out. Frames of one flat colour show none."""

    def whole(rgb: Rgb, frame: Box) -> list[Detection]:
        return [Detection(frame, 1.0)] if rgb[::4, ::4].std((0, 1)).max() >= 1 else []

    looks = _looks(reading, whole, stride, progress)
    seen = [(each, stretch.greys[-1][0]) for stretch, sightings in looks for each in sightings]
    return [Trail([each for each, _ in seen], seen[-1][1], reading.clip.box)] if seen else []


def _looks(
    reading: Reading, detect: Detect, stride: int | None, progress: Progress
) -> Iterator[tuple[_Stretch, list[Sighting]]]:
    frame, stage, seconds = reading.clip.box, "Following animals, in seconds", math.ceil(reading.clip.seconds)

    def look(stretch: _Stretch) -> tuple[_Stretch, list[Sighting]]:
        found, sightings = detect(stretch.rgb, frame), []
        for each in found:
            others = tuple(other.box for other in found if other is not each)
            worth = quality(each, others, stretch.rgb, frame)
            sightings.append(Sighting(stretch.frame, stretch.time, each, worth, others))
        return stretch, sightings

    progress(stage, 0, seconds)
    for stretch, sightings in streamed(look, _stretches(reading, stride)):
        progress(stage, int(stretch.time), max(seconds, int(stretch.time) + 1))
        yield stretch, sightings


def _stretches(reading: Reading, stride: int | None) -> Iterator[_Stretch]:
    """Frames are picked by their own times, so that a slow computer gives the same answer as a fast one."""
    stretch = None
    for moment in reading:
        if stretch is None or (
            moment.number % stride == 0 if stride else in_later_beat(moment.time, stretch.time, LOOKS_A_SECOND)
        ):
            if stretch:
                yield stretch
            stretch = _Stretch(moment.number, moment.time, moment.rgb(TAUGHT_SIDE), [])
        if not stretch.greys or in_later_beat(moment.time, stretch.greys[-1][0], FLOWS_A_SECOND):
            stretch.greys.append((moment.time, moment.grey(FLOW_SIDE)))
    if stretch:
        yield stretch


def in_later_beat(time: float, than: float, beats_a_second: float) -> bool:
    """Allows for times that a clip has rounded to milliseconds."""
    return int((time + 0.001) * beats_a_second) > int((than + 0.001) * beats_a_second)
