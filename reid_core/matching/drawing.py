"""Pictures of masks, patterns and heat."""

from collections.abc import Sequence

import cv2
import numpy as np

from reid_core.arrays import Floats, Grey, Mask, Rgb
from reid_core.geometry import Region, Trace, resize, scaled, size_of
from reid_core.patterns import PATTERNS, at_body_scale
from reid_core.patterns.fin.tracing import trace_of
from reid_core.profiles import FIN, Settings
from reid_core.segmentation.chip import CHIP_SIDE, Chip, Frame

OUTLINE = (255, 214, 10)
GAP = 12


def mask_picture(rgb: Rgb, mask: Mask) -> Rgb:
    """The animal outlined, and all else dimmed."""
    return _outlined(np.where(mask[..., None], rgb, rgb // 3), mask)


def pattern_picture(chip: Chip, settings: Settings) -> Grey | Rgb:
    """A fin's trace, or a coat's pattern, brightened so that its strongest marks are white."""
    if settings.profile == FIN:
        return trace_picture(chip, trace_of(chip, settings))
    picture = PATTERNS[settings.pattern](*at_body_scale(chip.rgb, chip.mask))
    return cv2.convertScaleAbs(picture, alpha=255 / max(64.0, float(np.percentile(picture, 99))))


def trace_picture(chip: Chip, trace: Trace) -> Rgb:
    """With a dot at the tip."""
    size = scaled(size_of(chip.rgb), CHIP_SIDE / max(chip.mask.shape))
    picture, points = resize(chip.rgb, size), chip.view.fractions(trace.points) * size - 0.5
    for colour, thickness in (((0, 0, 0), 5), (OUTLINE, 3)):
        draw_line(picture, points, colour, thickness)
        draw_line(picture, points[[0, 0]], colour, 12 + thickness)
    return picture


def draw_line(picture: Rgb, points: np.ndarray, colour: tuple[int, int, int], thickness: int) -> None:
    cv2.polylines(picture, [(16 * points).round().astype(np.int32)], False, colour, thickness, cv2.LINE_AA, shift=4)


def frame_picture(frame: Frame, regions: Sequence[Region]) -> Rgb:
    """The whole photo, with its animals outlined and numbered if there are several."""
    picture = frame.picture(frame.box).copy()
    size = size_of(picture)
    for number, region in enumerate(regions if len(regions) > 1 else (), 1):
        picture = _outlined(picture, region.within(frame.box, size))
        box, radius = region.box.seen_in(frame.box, size), max(10, max(size) // 32)
        x, y = box.x + box.width // 2, max(box.y - radius // 2, radius)
        cv2.circle(picture, (x, y), radius, OUTLINE, cv2.FILLED, cv2.LINE_AA)
        style = cv2.FONT_HERSHEY_SIMPLEX, radius / 22
        (width, height), _ = cv2.getTextSize(str(number), *style, 2)
        cv2.putText(picture, str(number), (x - width // 2, y + height // 2), *style, (0, 0, 0), 2, cv2.LINE_AA)
    return picture


def heat_picture(rgb: Rgb, heat: Floats) -> Rgb:
    """Heat in colour over a grey photo."""
    heat = np.clip(resize(heat, size_of(rgb)), 0, 1)
    colours = cv2.applyColorMap((80 + 160 * heat).astype(np.uint8), cv2.COLORMAP_INFERNO)[..., ::-1]
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)[..., None].astype(np.float32)
    opacity = 0.75 * np.sqrt(heat)[..., None]
    return (0.8 * grey * (1 - opacity) + colours * (0.7 + 0.3 * grey / 255) * opacity).astype(np.uint8)


def side_by_side(left: Rgb, right: Rgb, pairs: Floats | None = None, height: int = 560) -> Rgb:
    """`pairs` are joined by lines; each row is x, y on the left and x, y on the right, as fractions."""
    height = min(height, *(1400 * each.shape[0] // each.shape[1] + 1 for each in (left, right)))
    left, right = (resize(each, (scaled(size_of(each), height / len(each))[0], height)) for each in (left, right))
    picture = np.hstack([left, np.full((height, GAP, 3), 255, np.uint8), right])
    for x, y, other_x, other_y in () if pairs is None else pairs:
        start = round(x * left.shape[1]), round(y * height)
        end = round(left.shape[1] + GAP + other_x * right.shape[1]), round(other_y * height)
        hue = np.array([[[int(170 * (x + y)) % 180, 220, 255]]], np.uint8)
        colour = cv2.cvtColor(hue, cv2.COLOR_HSV2RGB)[0, 0].tolist()
        cv2.line(picture, start, end, colour, 1, cv2.LINE_AA)
        for point in (start, end):
            cv2.circle(picture, point, 5, colour, 2, cv2.LINE_AA)
    return picture


def marked(rgb: Rgb, x: float, y: float) -> Rgb:
    """With a ring around a point given in fractions."""
    picture, centre = rgb.copy(), (round(x * rgb.shape[1]), round(y * len(rgb)))
    for colour, thickness in (((0, 0, 0), 6), (OUTLINE, 3)):
        cv2.circle(picture, centre, max(6, max(rgb.shape) // 25), colour, thickness, cv2.LINE_AA)
    return picture


def _outlined(picture: Rgb, mask: Mask) -> Rgb:
    outlines, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(picture, outlines, -1, OUTLINE, max(1, max(mask.shape) // 300), cv2.LINE_AA)
