"""The detectors that a catalog can follow a clip with."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reid_core.arrays import Rgb
from reid_core.catalog.name_hints import YOLO_NAMES, is_stale, name_reader
from reid_core.catalog.record import Record
from reid_core.errors import ResightError
from reid_core.geometry import Box
from reid_core.profiles import Settings
from reid_core.segmentation.finder import find_boxes
from reid_core.video.following import Detect
from reid_core.video.trails import Detection

if TYPE_CHECKING:
    from reid_core.segmentation.yolo.network import YoloNetwork


def detector_for(record: Record, crops: bool, one_step: bool) -> Detect | None:
    """None where the whole frame is the animal."""
    if not one_step:
        return None if crops else finding(record.settings)
    if crops:
        raise ResightError("The YOLO with names finds the animals itself, so it cannot be used on a cropped clip.")
    if (reader := name_reader(record)) is None:
        why = "is out of date, as the individuals have changed" if is_stale(record) else "has not been trained"
        raise ResightError(f"The YOLO with names {why}. Train {YOLO_NAMES}, or do without it.")
    return naming(reader.network, reader.individuals, record.settings.threshold)


def can_name_in_one_step(record: Record) -> bool:
    return record.settings.has_model(YOLO_NAMES) and not is_stale(record)


def finding(settings: Settings) -> Detect:
    def detect(rgb: Rgb, frame: Box) -> list[Detection]:
        return [Detection(*found) for found in find_boxes(rgb, frame, settings)]

    return detect


def naming(network: "YoloNetwork", individuals: Sequence[int], threshold: float) -> Detect:
    """`individuals` are what the network's classes stand for."""

    def detect(rgb: Rgb, frame: Box) -> list[Detection]:
        return [
            Detection(each.box, each.confidence, dict(zip(individuals, each.scores.tolist(), strict=True)))
            for each in network.sightings(rgb, frame, threshold)
        ]

    return detect
