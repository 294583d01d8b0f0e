"""From a photo to its animals."""

import math
from collections.abc import Sequence

import numpy as np

from reid_core.arrays import Rgb
from reid_core.errors import ResightError
from reid_core.geometry import Box, Origin, Region, fitted, size_of
from reid_core.models.hub import DETECTOR, SEGMENTER, model_folder
from reid_core.models.tokens import read_tokens
from reid_core.profiles import SAM, Settings
from reid_core.progress import Progress
from reid_core.segmentation.chip import CHIP_SIDE, Chip, Frame, cut_chip
from reid_core.segmentation.cleanup import clean_mask
from reid_core.segmentation.foreground import foreground

CONTEXT = 0.2  # around a box, for the segmenter
MOST_ZOOM = 2.0  # an encoded view serves other animals too, unless it is this much wider than they need
SAME_ANIMAL = 0.8  # of a mask that lies inside a surer one


def fetch_models(settings: Settings, crops: bool, progress: Progress) -> None:
    """Downloads what `find_animals` will need, if it is not here yet."""
    for name in (settings.model,) if crops or settings.segmenter != SAM else (settings.model, DETECTOR, SEGMENTER):
        model_folder(name, progress)


def require_usable(settings: Settings, proven: Settings | None, progress: Progress) -> None:
    """Refuses a model that cannot be used, before a catalog records it."""
    if not proven or settings.model != proven.model:
        from reid_core.models.embedder import load_embedder

        model_folder(settings.model, progress)
        load_embedder(settings.model)
    if settings.segmenter not in (SAM, proven and proven.segmenter):
        from reid_core.segmentation.mask_rcnn import load_mask_rcnn

        progress("Loading Mask R-CNN", 0, 1)
        load_mask_rcnn(settings.segmenter)


def find_animals(frame: Frame, settings: Settings, crops: bool) -> list[Chip]:
    """The most prominent first. With `crops`, the photo is taken for one animal."""
    if crops:
        rgb = frame.picture(frame.box)
        if rgb.std((0, 1)).max() < 1:  # one flat colour
            return []
        tokens = read_tokens(settings.model, rgb)
        mask, confidence = foreground(tokens.grids[-1], size_of(rgb))
        region = Region.from_mask(mask, frame.box, Origin.ROUGH, confidence)
        return [Chip(region, frame.box, rgb, mask, lambda: tokens)] if region else []
    regions = sorted(_regions(frame, settings), key=lambda region: -prominence(region, frame.box))
    return [cut_chip(frame, region, settings.model) for region in regions]


def _regions(frame: Frame, settings: Settings) -> list[Region]:
    if settings.segmenter != SAM:
        from reid_core.segmentation.mask_rcnn import segment

        return _disjoint(segment(frame.picture(frame.box), frame.box, settings.segmenter))
    return cut_out(frame, find_boxes(frame.picture(frame.box), frame.box, settings))


def find_boxes(rgb: Rgb, frame_box: Box, settings: Settings) -> list[tuple[Box, float]]:
    """By the detector in use, the surest first. Boxes are in `frame_box`, of which `rgb` is a picture at any size."""
    if settings.segmenter != SAM:
        from reid_core.segmentation.mask_rcnn import segment

        return [(region.box, region.confidence) for region in segment(rgb, frame_box, settings.segmenter)]
    from reid_core.segmentation.detector import detect

    return detect(rgb, frame_box)


def animal_in_box(frame: Frame, box: Box, model: str) -> Chip:
    """For a box that a person drew. Where the segmenter sees nothing in it, the whole box is the animal."""
    box = box & frame.box
    if min(box.size) < 8:
        raise ResightError("The box is too small to hold an animal. Draw it around the whole body.")
    whole = Region(box, np.ones(box.size[::-1], bool), Origin.PERSON)
    return cut_chip(frame, next(iter(cut_out(frame, [(box, 1.0)])), whole), model)


def cut_out(frame: Frame, boxes: Sequence[tuple[Box, float]]) -> list[Region]:
    """A mask for each box and its confidence. No pixel goes to two animals."""
    from reid_core.segmentation.segmenter import SIDE, EncodedView

    encoded: list[EncodedView] = []
    regions = []
    for box, confidence in sorted(boxes, key=lambda found: -found[0].area):
        wanted = box.grown(CONTEXT) & frame.box
        serving = (e for e in encoded if e.view & box == box and max(e.view.size) <= MOST_ZOOM * max(wanted.size))
        if (source := next(serving, None)) is None:
            encoded.append(source := EncodedView(frame.picture(wanted, SIDE), wanted))
        guess = source.segment(box)
        mask = guess.mask(size := fitted(source.view.size, CHIP_SIDE))
        near_box = np.zeros_like(mask)
        near_box[(box.grown(0.05) & source.view).seen_in(source.view, size).slices] = True
        if region := Region.from_mask(
            clean_mask(mask & near_box), source.view, Origin.MODEL, confidence * guess.quality
        ):
            regions.append(region)
    return _disjoint(regions)


def prominence(region: Region, frame: Box) -> float:
    """Large, near the middle and surely an animal."""
    box = region.box
    off_centre = math.hypot((box.x + box.width / 2) / frame.width - 0.5, (box.y + box.height / 2) / frame.height - 0.5)
    return region.area * region.confidence * math.exp(-((off_centre / 0.35) ** 2))


def _disjoint(regions: list[Region]) -> list[Region]:
    kept: list[Region] = []
    for region in sorted(regions, key=lambda region: -region.confidence):
        own = region.mask.copy()
        for other in kept:
            own &= ~other.within(region.box)
        rest = Region.from_mask(own, region.box, region.origin, region.confidence)
        if rest and rest.area > (1 - SAME_ANIMAL) * region.area:
            kept.append(rest)
    return kept
