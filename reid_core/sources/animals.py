"""An entry's animals: where its source says that they are, or else where the detector finds them."""

from reid_core.errors import BadFile
from reid_core.geometry import Box, Origin
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Chip, Frame, cut_chip
from reid_core.segmentation.finder import find_animals, prominence, region_in
from reid_core.sources.entry import Entry
from reid_core.sources.placing import placed


def is_one_outline(entry: Entry) -> bool:
    return len(entry.outlines or ()) == 1


def needs_segmenter(entry: Entry) -> bool:
    return entry.outlines is None or not all(outline.has_mask for outline in entry.outlines)


def animals_of(entry: Entry, frame: Frame, settings: Settings, crops: bool) -> list[tuple[Chip, str | None]]:
    """The most prominent first, each with any species that its detector gave. A crop has no use for a bare box."""
    crops = crops and len(entry.outlines or ()) < 2
    if entry.outlines is None or (crops and needs_segmenter(entry)):
        return [(chip, None) for chip in find_animals(frame, settings, crops)]
    regions, fault = [], None
    for outline in dict.fromkeys(entry.outlines):
        try:
            spot = placed(outline, frame.photo, Origin.ROUGH if crops else Origin.MODEL)
        except BadFile as error:  # a detector's sliver at the edge does not cost the photo its other animals
            fault = error
            continue
        region = region_in(frame, spot, outline.confidence, settings) if isinstance(spot, Box) else spot
        regions.append((region, outline.species))
    if fault and not regions:
        raise fault
    regions.sort(key=lambda found: -prominence(found[0], frame.box))
    return [(cut_chip(frame, region, settings.model), species) for region, species in regions]
