"""Parts of a frame as grids of tokens: tiles to survey it, and close-ups of what may be an animal."""

import math
from dataclasses import dataclass, field

import numpy as np

from reid_core.arrays import Floats, Rgb
from reid_core.geometry import Box, resize, size_of
from reid_core.models.embedder import load_embedder

TILE = 48  # tokens a side at most, as the time grows with the square of their number
OVERLAP = 8  # tokens
CLOSE_UP = 12  # tokens a side
CONTEXT = 0.5  # on each side of a box, in a close-up


@dataclass(frozen=True, eq=False)
class View:
    box: Box
    tokens: Floats = field(repr=False)  # rows x columns x channels

    @property
    def cell(self) -> np.ndarray:
        """A token's width and height."""
        return np.divide(self.box.size, size_of(self.tokens))

    @property
    def centres(self) -> np.ndarray:
        """Rows x columns x 2."""
        places = np.stack(np.meshgrid(*map(np.arange, size_of(self.tokens))), -1)
        return (places + 0.5) * self.cell + self.box[:2]

    def cover(self, box: Box) -> np.ndarray:
        """The share of each token that lies in the box."""
        near, far = self.centres - self.cell / 2, self.centres + self.cell / 2
        shared = np.minimum(far, (box.right, box.bottom)) - np.maximum(near, box[:2])
        return (shared.clip(0) / self.cell).prod(-1)


def tiles(rgb: Rgb, frame: Box, model: str, across: int) -> list[View]:
    token = max(frame.size) / across
    spans = []
    for start, length in zip(frame[:2], frame.size, strict=True):
        count = max(1, math.ceil((round(length / token) - OVERLAP) / (TILE - OVERLAP)))
        each = (length + (count - 1) * OVERLAP * token) / count
        spans.append([(near, near + each) for near in start + np.linspace(0, length - each, count)])
    boxes = [Box.between(left, top, right, bottom) for top, bottom in spans[1] for left, right in spans[0]]
    return [_view(rgb, frame, box, model, max(16, round(box.area / token**2))) for box in boxes]


def close_up(rgb: Rgb, frame: Box, model: str, around: Box, mirrored: bool = False) -> View:
    """With `mirrored`, the model sees a mirror image, and its tokens are put back in their places."""
    return _view(rgb, frame, around.grown(CONTEXT) & frame, model, CLOSE_UP**2, -1 if mirrored else 1)


def _view(rgb: Rgb, frame: Box, box: Box, model: str, count: int, direction: int = 1) -> View:
    x, y, width, height = box.seen_in(frame, size_of(rgb))
    part = rgb[min(y, rgb.shape[0] - 1) : y + max(1, height), min(x, rgb.shape[1] - 1) : x + max(1, width)]
    *_, middle, last = load_embedder(model).tokens(np.ascontiguousarray(part[:, ::direction]), count).grids
    if middle.shape[:2] != last.shape[:2]:  # a convolutional model's last grid is the coarser
        last = np.dstack([resize(channel, size_of(middle)) for channel in last.transpose(2, 0, 1)])
    tokens = np.dstack([each / (np.linalg.norm(each, axis=2, keepdims=True) + 1e-9) for each in (middle, last)])
    return View(box, np.ascontiguousarray(tokens[:, ::direction]))
