"""Stored forms of the patch method's arrays, a third of their size in memory."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from reid_core.methods.patches.index import to_codes

Bytes = NDArray[np.uint8]
CODE_STEP = 9  # sixteen levels span nearly three deviations either way


@dataclass(frozen=True, eq=False)
class Codes:
    """One animal's entry in the gallery."""

    codes: Bytes
    cells: Bytes  # x, y in gallery steps
    words: NDArray[np.int16]
    texture: Bytes


def pack_codes(codes: NDArray[np.int8]) -> Bytes:
    """Four bits for each value."""
    levels = np.clip(codes.astype(np.int16) // CODE_STEP + 8, 0, 15).astype(np.uint8)
    return np.bitwise_or(levels[:, ::2] << 4, levels[:, 1::2], dtype=np.uint8)


def unpack_codes(packed: Bytes) -> NDArray[np.int8]:
    """At their first length: clipping shortens the rare codes most, which are the ones that tell."""
    levels = np.dstack([packed >> 4, packed & 15]).reshape(len(packed), 2 * packed.shape[1]) - np.float32(7.5)
    return to_codes(levels / np.sqrt(np.einsum("ij,ij->i", levels, levels))[:, None])


def pack_texture(texture: NDArray[np.int8]) -> Bytes:
    """Its layers above each other, as one JPEG."""
    return cv2.imencode(".jpg", np.vstack(list(texture)).view(np.uint8) ^ 128, [cv2.IMWRITE_JPEG_QUALITY, 70])[1]


def unpack_texture(jpeg: Bytes) -> NDArray[np.int8]:
    layers = (cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE) ^ 128).view(np.int8)
    return layers.reshape(2, -1, layers.shape[1])
