"""A rough mask for a crop, from tokens that are computed anyway: what looks like the centre and unlike the border."""

import cv2
import numpy as np

from reid_core.arrays import Floats, Mask
from reid_core.geometry import Size
from reid_core.segmentation.cleanup import clean_mask

SHRINKAGE = 0.1
LEAST_COVER = 0.1  # of the crop; a smaller mask means that the probe failed


def foreground(grid: Floats, size: Size) -> tuple[Mask, float]:
    """The mask at `size`, and how clearly the tokens fell on either side of it (0 to 1)."""
    rows, columns = grid.shape[:2]
    tokens = grid.reshape(rows * columns, -1).astype(np.float64)
    tokens /= np.linalg.norm(tokens, axis=1, keepdims=True) + 1e-9
    y, x = np.meshgrid(*((np.arange(count) + 0.5) / count * 2 - 1 for count in (rows, columns)), indexing="ij")
    radius = np.hypot(x, y).ravel()
    border = np.pad(np.zeros((rows - 2, columns - 2)), 1, constant_values=1).ravel()
    # The probe keeps neighbours at the border out; the clusters keep the ground between the legs out.
    likeness = (_probe(tokens, (radius < 0.45) * 1.0, border) + _clusters(tokens, np.exp(-5 * radius**2), border)) / 2
    mask = cv2.resize(likeness.reshape(rows, columns), size, interpolation=cv2.INTER_CUBIC) > 0.05
    body = largest_part(mask)
    if body.mean() < LEAST_COVER:
        return np.ones(size[::-1], bool), 0.0
    return clean_mask(body), float(np.minimum(np.abs(likeness), 1).mean())


def _probe(tokens: np.ndarray, centre: np.ndarray, border: np.ndarray) -> np.ndarray:
    """Ridge regression to +1 on the centre and -1 on the border."""
    signed = centre / centre.sum() - border / border.sum()
    weight = np.abs(signed)
    centred = tokens - weight @ tokens / weight.sum()
    used = weight > 0
    examples = centred[used] * np.sqrt(weight[used, None])
    targets = np.sign(signed[used]) * np.sqrt(weight[used])
    return centred @ (examples.T @ np.linalg.solve(examples @ examples.T + SHRINKAGE * np.eye(used.sum()), targets))


def _clusters(tokens: np.ndarray, centre: np.ndarray, border: np.ndarray) -> np.ndarray:
    """Two means, started from the centre and the border; +1 at the animal's mean and -1 at the background's."""
    animal, background = centre, border
    for _ in range(3):
        near, far = (weight @ tokens / (weight.sum() + 1e-9) for weight in (animal, background))
        likeness = 2 * (tokens - (near + far) / 2) @ (near - far) / (np.sum((near - far) ** 2) + 1e-9)
        animal, background = (likeness > 0) * (centre + 0.15), (likeness < 0) * (border + 0.3)
    return likeness


def largest_part(mask: Mask) -> Mask:
    """The largest connected part, with its holes filled."""
    outlines, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = sorted(outlines, key=cv2.contourArea)[-1:]
    return cv2.drawContours(np.zeros(mask.shape, np.uint8), largest, -1, 1, cv2.FILLED) > 0
