"""A picture with labelled boxes on it."""

from collections.abc import Sequence
from typing import TypeAlias

import cv2

from reid_core.arrays import Rgb
from reid_core.geometry import Box, size_of

Colour: TypeAlias = tuple[int, int, int]

CHECKED, UNCHECKED, SEEN = (60, 230, 90), (255, 160, 20), (255, 90, 255)


def with_boxes(rgb: Rgb, frame: Box, boxes: Sequence[tuple[Box, str, Colour]]) -> Rgb:
    """`rgb` is a picture of `frame` at any size. What a detector has only `SEEN` is labelled on the right."""
    picture, line = rgb.copy(), max(2, max(size_of(rgb)) // 450)
    style = cv2.FONT_HERSHEY_SIMPLEX, 0.35 * line
    for whole, label, colour in boxes:
        box = whole.seen_in(frame, size_of(rgb))
        cv2.rectangle(picture, box[:2], (box.right, box.bottom), colour, line)
        if label:
            (width, height), _ = cv2.getTextSize(label, *style, line)
            width, height = width + 2 * line, height + 2 * line
            x = max(0, box.right - width) if colour == SEEN else box.x
            y = min(box.bottom, picture.shape[0] - height) if colour == SEEN else max(0, box.y - height)
            cv2.rectangle(picture, (x, y), (x + width, y + height), colour, cv2.FILLED)
            cv2.putText(picture, label, (x + line, y + height - line), *style, (0, 0, 0), line, cv2.LINE_AA)
    return picture
