"""Coat patterns: bright on black, from an animal scaled to a common size."""

import math
from collections.abc import Callable

from reid_core.arrays import Grey, Mask, Rgb
from reid_core.geometry import resize, resize_mask, scaled, size_of
from reid_core.patterns.lines import extract_lines
from reid_core.patterns.patches import extract_patches
from reid_core.patterns.ridges import extract_ridges, extract_spots
from reid_core.patterns.stripes import extract_stripes

BODY_SIDE = 300  # the mask covers this many pixels, squared
LONGEST_SIDE = 1200  # for slivers of masks

PATTERNS: dict[str, Callable[[Rgb, Mask], Grey]] = {
    "ridges": extract_ridges,
    "stripes": extract_stripes,
    "patches": extract_patches,
    "lines": extract_lines,
    "spots": extract_spots,
}


def at_body_scale(rgb: Rgb, mask: Mask) -> tuple[Rgb, Mask]:
    factor = min(BODY_SIDE / math.sqrt(max(1, int(mask.sum()))), LONGEST_SIDE / max(mask.shape))
    width, height = scaled(size_of(mask), factor)
    size = max(width, 32), max(height, 32)
    return resize(rgb, size), resize_mask(mask, size)
