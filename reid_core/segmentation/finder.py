"""From a photo to its animals."""

import math
from collections.abc import Sequence

import numpy as np

from reid_core.arrays import Rgb
from reid_core.errors import ResightError
from reid_core.geometry import Box, Origin, Region, fitted, size_of
from reid_core.models.hub import DETECTOR, SEGMENTER, model_folder
from reid_core.models.tokens import read_tokens
from reid_core.models.trained import TrainedModel
from reid_core.profiles import BODY, FIN, SAM, Settings
from reid_core.progress import Progress
from reid_core.segmentation.chip import CHIP_SIDE, Chip, Frame, cut_chip
from reid_core.segmentation.cleanup import clean_mask
from reid_core.segmentation.fin_mask import fin_in_box, sharpened
from reid_core.segmentation.foreground import foreground

FINDER, YOLO = "finder", "yolo"  # the detectors that a catalog can be taught
TAUGHT_SIDE = 2048  # of the picture that they are given, as what they seek may be small
CONTEXT = 0.2  # around a box, for the segmenter
MOST_ZOOM = 2.0  # an encoded view serves other animals too, unless it is this much wider than they need
SAME_ANIMAL = 0.8  # of a mask that lies inside a surer one


def fetch_models(settings: Settings, crops: bool, progress: Progress) -> None:
    """Downloads what `find_animals` will need, if it is not here yet."""
    stock = (DETECTOR, SEGMENTER) if settings.segmenter == SAM else ()
    for_crops = (SEGMENTER,) if settings.profile == FIN else ()
    for name in (settings.model, *(for_crops if crops else (SEGMENTER,) if taught_detector(settings) else stock)):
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
        mask = sharpened(rgb, mask) if settings.profile == FIN else mask
        region = Region.from_mask(mask, frame.box, Origin.ROUGH, confidence)
        return [Chip(region, frame.box, rgb, mask, lambda: tokens, frame.photo)] if region else []
    regions = sorted(find_regions(frame, settings), key=lambda region: -prominence(region, frame.box))
    return [cut_chip(frame, region, settings.model) for region in regions]


def taught_detector(settings: Settings) -> TrainedModel | None:
    """The one in use, if any. A YOLO is adopted only if it does as well as the finder, so it comes first."""
    return settings.model_called(YOLO) or settings.model_called(FINDER)


def find_regions(frame: Frame, settings: Settings) -> list[Region]:
    """By the detector and the segmenter in use, the surest first."""
    if taught := taught_detector(settings):
        return _disjoint(_taught_regions(frame, taught, settings))
    if settings.segmenter != SAM:
        from reid_core.segmentation.mask_rcnn import segment

        return _disjoint(segment(frame.picture(frame.box), frame.box, settings.segmenter, settings.threshold))
    return cut_out(frame, find_boxes(frame.picture(frame.box), frame.box, settings))


def find_boxes(rgb: Rgb, frame_box: Box, settings: Settings) -> list[tuple[Box, float]]:
    """By the detector in use, the surest first. Boxes are in `frame_box`, of which `rgb` is a picture at any size."""
    if taught := taught_detector(settings):
        return list(taught.network().boxes(rgb, frame_box, settings.threshold))
    if settings.segmenter != SAM:
        from reid_core.segmentation.mask_rcnn import segment

        return [(each.box, each.confidence) for each in segment(rgb, frame_box, settings.segmenter, settings.threshold)]
    from reid_core.segmentation.detector import detect

    return detect(rgb, frame_box, settings.threshold)


def _taught_regions(frame: Frame, taught: TrainedModel, settings: Settings) -> list[Region]:
    rgb, network = frame.picture(frame.box, TAUGHT_SIDE), taught.network()
    if taught.name == YOLO and network.recipe.segment:
        sightings = network.sightings(rgb, frame.box, settings.threshold, masks=True)
        parts = [each.region for each in sightings if each.region]
    else:
        parts = [_found(frame, *found, settings) for found in find_boxes(rgb, frame.box, settings)]
    return [_to_extent(frame, part, settings) for part in parts]


def region_in(frame: Frame, box: Box, confidence: float, settings: Settings) -> Region:
    """For one of the boxes that `find_boxes` gave."""
    part = _found(frame, box, confidence, settings)
    return _to_extent(frame, part, settings) if taught_detector(settings) else part


def _to_extent(frame: Frame, part: Region, settings: Settings) -> Region:
    if settings.extent == BODY:
        from reid_core.segmentation.body import body_around

        return body_around(frame, part)
    return part


def _found(frame: Frame, box: Box, confidence: float, settings: Settings, origin: Origin = Origin.MODEL) -> Region:
    if settings.profile == FIN and (mask := fin_in_box(frame, box, settings.model)).any():
        return Region(box, mask, origin, confidence)
    from reid_core.segmentation.part import part_in

    return part_in(frame, box, confidence, origin)


def drawn_region(frame: Frame, box: Box, settings: Settings) -> Region:
    """For a box that a person drew to teach with."""
    return _found(frame, _usable(box, frame), 1.0, settings, Origin.PERSON)


def animal_in_box(frame: Frame, box: Box, model: str) -> Chip:
    """For a box that a person drew. Where the segmenter sees nothing in it, the whole box is the animal."""
    box = _usable(box, frame)
    whole = Region(box, np.ones(box.size[::-1], bool), Origin.PERSON)
    return cut_chip(frame, next(iter(cut_out(frame, [(box, 1.0)])), whole), model)


def _usable(drawn: Box, frame: Frame) -> Box:
    if min((box := drawn & frame.box).size) < 8:
        raise ResightError("The box is too small to hold an animal. Draw it around the whole body.")
    return box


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
        whole = np.array_equal(own, region.mask)
        rest = region if whole else Region.from_mask(own, region.box, region.origin, region.confidence)
        if rest and rest.area > (1 - SAME_ANIMAL) * region.area:
            kept.append(rest)
    return kept
