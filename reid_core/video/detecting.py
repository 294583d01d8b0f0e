"""The detectors that a clip can be followed with."""

from reid_core.arrays import Rgb
from reid_core.geometry import Box
from reid_core.profiles import Settings
from reid_core.segmentation.finder import find_boxes
from reid_core.video.following import Detect
from reid_core.video.trails import Detection


def finder_in_use(settings: Settings) -> Detect:
    def detect(rgb: Rgb, frame: Box) -> list[Detection]:
        return [Detection(*found) for found in find_boxes(rgb, frame, settings)]

    return detect
