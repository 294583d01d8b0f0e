"""Small, varied parts of marked photos. Most of a frame is water or grass, so these teach far faster than frames."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from reid_core.arrays import Grey, Rgb
from reid_core.geometry import Box, fitted, resize, size_of
from reid_core.segmentation.marked import MarkedPhoto
from reid_core.segmentation.yolo.recipe import YoloRecipe

ON_AN_OBJECT = 0.8  # of the windows
ZOOMS = 0.55, 1.6
TILT = 10  # degrees
FILLS_PHOTO = 0.6  # of its longer side: such a photo is a crop, and says nothing of how large the animal is in a frame
SMALLEST_CROP = 36  # pixels
LEAST_SHOWN = 0.3  # of a box, for it to count in a window


@dataclass(frozen=True, eq=False)
class Window:
    rgb: Rgb
    boxes: list[Box]
    classes: list[int]
    owners: Grey  # for a segmenter: each pixel's box, from 1


class Windows:
    def __init__(self, photos: Sequence[MarkedPhoto], recipe: YoloRecipe) -> None:
        self._photos, self._recipe = photos, recipe
        self._pictures = [_without_doubts(photo, round(recipe.side * ZOOMS[1])) for photo in photos]
        by_class: dict[int, list[tuple[int, Box]]] = {}
        for at, photo in enumerate(photos):
            for box, number in zip(photo.boxes, _classes(photo), strict=True):
                by_class.setdefault(number, []).append((at, box))
        self._by_class = list(by_class.values())

    def draw(self, random: np.random.Generator) -> Window:
        """Each class comes up equally often."""
        objects = self._by_class[random.integers(len(self._by_class))]
        at, box = objects[random.integers(len(objects))]
        photo, picture, side = self._photos[at], self._pictures[at], self._recipe.window
        move = self._placing(photo.frame, box, random)
        rgb = self._backdrop(random)
        _paint(rgb, picture, photo.frame, move)
        boxes, classes, owners = [], [], np.zeros((side, side), np.uint8)
        for number, (each, its_class) in enumerate(zip(photo.boxes, _classes(photo), strict=True)):
            moved = _moved(each, move)
            if (shown := moved & Box(0, 0, side, side)).area > LEAST_SHOWN * moved.area and min(shown.size) >= 3:
                boxes.append(shown)
                classes.append(its_class)
                if self._recipe.segment:
                    mask = np.zeros_like(owners)
                    _paint(mask, photo.regions[number].mask.astype(np.uint8) * 255, photo.regions[number].box, move)
                    owners[mask > 127] = len(boxes)
        return Window(_relit(rgb, random), boxes, classes, owners)

    def _placing(self, frame: Box, box: Box, random: np.random.Generator) -> np.ndarray:
        """From the frame's pixels to the window's."""
        side, longest = self._recipe.window, max(box.size)
        if longest > FILLS_PHOTO * max(frame.size):
            zoom = _between(random, SMALLEST_CROP, side) / longest
        else:
            zoom = min(self._recipe.side / max(frame.size), side / longest) * _between(random, *ZOOMS)
        if random.random() < ON_AN_OBJECT:
            slack = max(side / zoom - longest, 0.2 * longest) / 2
            centre = np.add(box[:2], np.divide(box.size, 2)) + random.uniform(-slack, slack, 2)
        else:
            centre = random.random(2) * frame.size + frame[:2]
        turn = cv2.getRotationMatrix2D((0, 0), random.uniform(-TILT, TILT), zoom)[:, :2]
        turn[0] *= _between(random, 0.85, 1.18) * (-1 if self._recipe.mirror and random.random() < 0.5 else 1)
        return np.column_stack([turn, side / 2 - turn @ centre])

    def _backdrop(self, random: np.random.Generator) -> Rgb:
        """For beyond the photo's edge: a scrap of another, upside down and too small to hold an animal."""
        picture = self._pictures[random.integers(len(self._pictures))]
        scrap = max(1, min(size_of(picture)) // 5)
        x, y = (random.integers(length - scrap + 1) for length in size_of(picture))
        return resize(np.ascontiguousarray(picture[y : y + scrap, x : x + scrap][::-1]), (self._recipe.window,) * 2)


def _classes(photo: MarkedPhoto) -> Sequence[int]:
    return photo.classes or [0] * len(photo.boxes)


def _without_doubts(photo: MarkedPhoto, long_side: int) -> Rgb:
    """An animal that no one has checked is painted out, or it would be learned as background."""
    size = fitted(size_of(photo.rgb), long_side)
    picture, hidden = resize(photo.rgb, size), np.zeros(size[::-1], bool)
    for boxes, hide in ((photo.doubtful, True), (photo.boxes, False)):
        for box in boxes:
            hidden[box.seen_in(photo.frame, size).slices] = hide
    picture[hidden] = cv2.mean(picture)[:3]
    return picture


def _paint(canvas: np.ndarray, picture: np.ndarray, of: Box, move: np.ndarray) -> None:
    """`picture` shows the box `of`, at any size."""
    while np.hypot(*move[1, :2]) * of.height < 0.5 * picture.shape[0] and min(size_of(picture)) > 1:
        picture = resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2))
    step = np.divide(of.size, size_of(picture))
    to_frame = np.vstack([np.column_stack([np.diag(step), of[:2] + step / 2]), (0, 0, 1)])
    to_canvas = move @ to_frame - [(0, 0, 0.5), (0, 0, 0.5)]
    cv2.warpAffine(picture, to_canvas, size_of(canvas), canvas, borderMode=cv2.BORDER_TRANSPARENT)


def _moved(box: Box, move: np.ndarray) -> Box:
    """Around the ellipse in the box, as the corners of a tilted box would make it too large."""
    half = np.divide(box.size, 2)
    centre, reach = move @ (*(box[:2] + half), 1), np.linalg.norm(move[:, :2] * half, axis=1)
    return Box.between(*(centre - reach), *(centre + reach))


def _relit(rgb: Rgb, random: np.random.Generator) -> Rgb:
    pixels = rgb.astype(np.float32)
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)[..., None]
    pixels = grey + (pixels - grey) * random.uniform(0.3, 1.4)
    gains = (_between(random, 0.65, 1.45) * random.uniform(0.92, 1.08, 3)).astype(np.float32)
    return np.clip(pixels * gains + random.uniform(-20, 20), 0, 255).astype(np.uint8)


def _between(random: np.random.Generator, least: float, most: float) -> float:
    return float(np.exp(random.uniform(np.log(least), np.log(most))))
