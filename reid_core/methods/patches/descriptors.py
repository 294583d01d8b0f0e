"""Dense descriptors of a pattern: 4 x 4 cells of 8 gradient directions around each point of a grid."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numba
import numpy as np

from reid_core.arrays import Floats, Grey
from reid_core.geometry import depth_of, size_of

CELL = 10  # pixels; larger cells suffer when the body bends
DIRECTIONS = 8
RIM = 5  # pixels inside the mask where no patch is taken
_OFFSETS = np.round((np.arange(4) - 1.5) * CELL / 2 + 0.01).astype(int)  # of the cells, on the half-size grid


class Pose(NamedTuple):
    """A guess at how the animal stood in the other photo."""

    width: float = 1.0
    scale: float = 1.0
    degrees: float = 0.0


@dataclass(frozen=True, eq=False)
class Coat:
    pattern: Grey
    depth: Floats  # each pixel's distance from the outside of the mask

    @classmethod
    def of(cls, pattern: Grey, mask: np.ndarray) -> "Coat":
        return cls(pattern, depth_of(mask))


@dataclass(frozen=True, eq=False)
class Samples:
    descriptors: Floats
    points: Floats  # x, y on the coat
    posed: Floats  # x, y on the coat in the pose
    depths: Floats


def sample(coat: Coat, step: int, pose: Pose) -> Samples:
    """Descriptors every `step` pixels of the coat as it would look in `pose`."""
    turn = cv2.getRotationMatrix2D((0, 0), pose.degrees, 1)[:, :2]
    linear = np.diag([pose.width * pose.scale, pose.scale]) @ turn
    corners = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) * size_of(coat.pattern) @ linear.T
    shift, size = -corners.min(0), tuple(np.ceil(np.ptp(corners, axis=0)).astype(int).tolist())
    transform = np.c_[linear, shift]
    pattern = cv2.warpAffine(coat.pattern.astype(np.float32), transform, size)
    depth = cv2.warpAffine(coat.depth, transform, size, flags=cv2.INTER_NEAREST)
    rows, columns = (step * index for index in np.nonzero(depth[::step, ::step] > RIM))
    strength, angle = cv2.cartToPolar(cv2.Sobel(pattern, -1, 1, 0), cv2.Sobel(pattern, -1, 0, 1))
    cells = cv2.GaussianBlur(_by_direction(strength, angle), (0, 0), CELL / 4, borderType=cv2.BORDER_CONSTANT)
    posed = np.c_[columns, rows].astype(np.float32)
    points = ((posed - shift) @ np.linalg.inv(linear).T).astype(np.float32)
    return Samples(_gather(cells, rows // 2, columns // 2, _OFFSETS), points, posed, depth[rows, columns])


@numba.njit(cache=True, nogil=True, fastmath=True)
def _by_direction(strength: Floats, angle: Floats) -> Floats:
    """Gradient strength at half size, shared between the two nearest directions."""
    height, width = strength.shape
    cells = np.zeros((height // 2 + 1, width // 2 + 1, DIRECTIONS), np.float32)
    for y in range(height):
        for x in range(width):
            if strength[y, x] > 0:
                position = angle[y, x] * (DIRECTIONS / (2 * np.pi))
                lower = int(position)
                cells[y // 2, x // 2, lower % DIRECTIONS] += strength[y, x] * (lower + 1 - position)
                cells[y // 2, x // 2, (lower + 1) % DIRECTIONS] += strength[y, x] * (position - lower)
    return cells


@numba.njit(cache=True, nogil=True, fastmath=True)
def _gather(cells: Floats, rows: np.ndarray, columns: np.ndarray, offsets: np.ndarray) -> Floats:
    """Each point's cells, scaled to sum to one and square-rooted."""
    count = len(offsets)
    descriptors = np.zeros((len(rows), count * count * DIRECTIONS), np.float32)
    for point in range(len(rows)):
        descriptor = descriptors[point]
        for cell in range(count * count):
            y, x = rows[point] + offsets[cell // count], columns[point] + offsets[cell % count]
            if 0 <= y < cells.shape[0] and 0 <= x < cells.shape[1]:
                for direction in range(DIRECTIONS):
                    descriptor[cell * DIRECTIONS + direction] = cells[y, x, direction]
        scale = np.float32(1 / (descriptor.sum() + 0.05))
        for channel in range(len(descriptor)):
            descriptor[channel] = np.sqrt(descriptor[channel] * scale)
    return descriptors
