"""What one click means. The model reads it in several ways, and the readings that are clear around the click vote."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from reid_core.arrays import Floats, Mask
from reid_core.geometry import Box, depth_of, resize, size_of
from reid_core.segmentation.cleanup import clean_mask
from reid_core.segmentation.segmenter import EDGE, LOGITS_SIDE, Click, EncodedView

Pixel = tuple[int, ...]  # row, column

PRIOR = 10.0  # the logit with which the mask so far is shown to the model
SURE = 2.0  # logits beyond the edge
BLUR = 0.7  # of the logits, whose grid otherwise shows in unsure areas
SLIVER = 3  # pixels; anything this thin is the model's jitter along the outline
LEAST_CLARITY = 0.6
DAB = 0.08  # of the square root of the mask's area: the largest radius that changes if no part is clear


def clicked_part(encoded: EncodedView, mask: Mask, clicks: Sequence[Click], taken: Mask) -> Mask:
    """The area that the last click adds to `mask`, outside `taken`, or takes from it. Both cover the encoded view."""
    click = clicks[-1]
    if not mask.any():
        return clean_mask(encoded.segment(clicks=[click]).mask(size_of(mask)) & ~taken) if click.adds else mask
    at, room = _pixel(click, encoded.view, mask), ~mask & ~taken if click.adds else mask
    if not room[at]:
        return np.zeros_like(mask)
    rows, columns = np.ogrid[: mask.shape[0], : mask.shape[1]]
    distance = np.hypot(rows - at[0], columns - at[1])
    # A point well inside the mask, and away from a click that takes something, tells the model which animal is meant.
    core = divmod(int(np.minimum(2 * depth_of(mask), np.inf if click.adds else distance).argmax()), mask.shape[1])
    clicks = [Click(*_position(core, encoded.view, mask)), *clicks]
    spared = {_pixel(each, encoded.view, mask) for each in clicks if each.adds != click.adds} - {at}

    clear = []
    for logits in _readings(encoded, mask, clicks):
        belief = cv2.resize(cv2.GaussianBlur(logits, (0, 0), BLUR), size_of(mask), interpolation=cv2.INTER_CUBIC)
        part = _part_at(room & (belief > 0), at)
        if part.any() and not any(part[pixel] for pixel in spared):
            depth = depth_of(part)  # people click near the middle of what they mean
            if depth[at] / depth.max() * np.mean(belief[part] > SURE) >= LEAST_CLARITY:
                clear.append(part)
    if clear:
        chosen = _part_at(np.mean(clear, 0) >= 0.5, at)
    else:
        chosen = room & (distance <= min(1.5 * depth_of(room)[at], DAB * np.sqrt(mask.sum())))
    return chosen | (_widened(chosen, SLIVER) & _widened(~room, 2 * SLIVER))  # leaves no rim or seam


def _readings(encoded: EncodedView, mask: Mask, clicks: Sequence[Click]) -> Iterator[Floats]:
    """Logits that are positive where the mask should change."""
    click = clicks[-1]
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    corners = [_position(corner, encoded.view, mask) for corner in ((top, left), (top + height, left + width))]
    points = np.array([*corners, click[:2]])
    box = Box.between(*points.min(0).tolist(), *points.max(0).tolist())
    previous = (resize(mask.astype(np.float32), (LOGITS_SIDE, LOGITS_SIDE)) * 2 - 1) * PRIOR
    for animal in (encoded.segment(None, clicks, previous), *encoded.guesses(box, clicks)):
        yield animal.logits - EDGE if click.adds else EDGE - animal.logits
    for thing in encoded.guesses(clicks=[click._replace(adds=True)]):  # such as a branch, or a leg
        yield thing.logits - EDGE


def _pixel(click: Click, view: Box, mask: Mask) -> Pixel:
    return int((click.y - view.y) / view.height * mask.shape[0]), int((click.x - view.x) / view.width * mask.shape[1])


def _position(pixel: Pixel, view: Box, mask: Mask) -> tuple[float, float]:
    row, column = pixel
    return view.x + (column + 0.5) / mask.shape[1] * view.width, view.y + (row + 0.5) / mask.shape[0] * view.height


def _part_at(area: Mask, at: Pixel) -> Mask:
    if not area[at]:
        return np.zeros_like(area)
    solid = cv2.morphologyEx(area.view(np.uint8), cv2.MORPH_OPEN, _disk(SLIVER))
    _, parts = cv2.connectedComponents(solid if solid[at] else area.view(np.uint8))
    return parts == parts[at]


def _widened(area: Mask, radius: int) -> Mask:
    return cv2.dilate(area.view(np.uint8), _disk(radius)) > 0


def _disk(radius: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
