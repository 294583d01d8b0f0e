"""Which frames of a trail are worth matching."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from reid_core.arrays import Rgb
from reid_core.geometry import Box, resize, size_of
from reid_core.video.tracking import USUAL_LENGTH
from reid_core.video.trails import Detection, Sighting, Trail

MATCHES_A_SECOND = 0.7  # of the clip: what two cores have time for, beside the detector
FEWEST_MATCHES = 3
AT_THE_EDGE = 0.3  # the worth of an animal that the frame cuts off


def quality(detection: Detection, neighbours: Sequence[Box], rgb: Rgb, frame: Box) -> float:
    """Large, sharp, surely an animal, whole and in the clear."""
    box = detection.box
    part = rgb[box.seen_in(frame, size_of(rgb)).slices]
    if not part.size:
        return 0.0
    grey = cv2.cvtColor(resize(part, (128, 128)), cv2.COLOR_RGB2GRAY)
    sharpness = float(np.abs(cv2.Laplacian(grey, cv2.CV_32F)).mean())
    hidden = max(((box & other).area / box.area for other in neighbours), default=0)
    whole = box.grown(0.01) & frame == box.grown(0.01)
    return math.sqrt(box.area * sharpness) * detection.confidence * (1 - 0.8 * hidden) * (1 if whole else AT_THE_EDGE)


def lengths_in_time(trails: Sequence[Trail], seconds: float) -> list[int]:
    """How many frames of each trail can be matched while the clip plays: one each, and the rest in turn."""
    spare = max(FEWEST_MATCHES, round(MATCHES_A_SECOND * seconds)) - len(trails)
    lengths = dict.fromkeys(trails, 1)
    prominent_first = sorted(trails, key=lambda trail: -trail.prominence)
    turns = [trail for taken in range(1, USUAL_LENGTH) for trail in prominent_first if len(trail.sightings) > taken]
    for trail in turns[: max(0, spare)]:
        lengths[trail] += 1
    return list(lengths.values())


def tracklet(trail: Trail, length: int) -> list[Sighting]:
    """The best sighting in each of `length` equal parts, as neighbouring frames would only repeat each other."""
    parts = np.array_split(np.arange(len(trail.sightings)), min(length, len(trail.sightings)))
    return [max((trail.sightings[at] for at in part), key=lambda each: each.quality) for part in parts]
