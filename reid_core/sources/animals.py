"""Entries' animals: where their source says that they are, or else where the detector finds them."""

from collections.abc import Sequence
from dataclasses import replace

from reid_core.errors import BadFile
from reid_core.geometry import Box, Origin, Region
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Chip, Frame, cut_chip
from reid_core.segmentation.finder import SAME_ANIMAL, find_animals, prominence, region_in
from reid_core.sources.entry import Entry, Outline
from reid_core.sources.placing import placed


def is_one_outline(entry: Entry) -> bool:
    return len(entry.outlines or ()) == 1


def needs_segmenter(entry: Entry) -> bool:
    return entry.outlines is None or not all(outline.has_mask for outline in entry.outlines)


def animals_of(
    entries: Sequence[Entry], frame: Frame, settings: Settings, crops: bool
) -> list[list[tuple[Chip, str | None]]]:
    """For each entry of one photo, the most prominent first, with any species that their detector gave."""
    outlines = list(dict.fromkeys(outline for entry in entries for outline in entry.outlines or ()))
    crops = crops and len(outlines) < 2  # a crop has no use for a bare box
    if any(entry.outlines is None or (crops and needs_segmenter(entry)) for entry in entries):
        return [[(chip, None) for chip in find_animals(frame, settings, crops)]] * len(entries)
    regions = _apart(_regions(outlines, frame, settings, Origin.ROUGH if crops else Origin.MODEL))
    order = sorted(regions, key=lambda outline: -prominence(regions[outline], frame.box))
    chips = {outline: cut_chip(frame, regions[outline], settings.model) for outline in order}
    return [[(chips[each], each.species) for each in order if each in (entry.outlines or ())] for entry in entries]


def _regions(outlines: Sequence[Outline], frame: Frame, settings: Settings, origin: Origin) -> dict[Outline, Region]:
    regions, fault = {}, None
    for outline in outlines:
        try:
            spot = placed(outline, frame.photo, origin)
        except BadFile as error:  # a detector's sliver at the edge does not cost the photo its other animals
            fault = error
            continue
        regions[outline] = region_in(frame, spot, outline.confidence, settings) if isinstance(spot, Box) else spot
    if fault and not regions:
        raise fault
    return regions


def _apart(regions: dict[Outline, Region]) -> dict[Outline, Region]:
    """The segmenter may spill onto a neighbour, so a box's mask yields to surer ones, unless little would stay."""
    kept: dict[Outline, Region] = {}
    for outline, region in sorted(regions.items(), key=lambda pair: (not pair[0].has_mask, -pair[1].confidence)):
        rest = replace(region, mask=region.mask.copy())
        for other in () if outline.has_mask else kept.values():
            rest.mask[other.within(region.box)] = False
        kept[outline] = rest if rest.area > (1 - SAME_ANIMAL) * region.area else region
    return kept
