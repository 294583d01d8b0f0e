"""A source's outline as a box or a mask in pixels of the upright photo."""

import io
import re

import numpy as np

from reid_core.arrays import Mask
from reid_core.errors import BadFile
from reid_core.geometry import Box, Origin, Region, Size
from reid_core.media.header import read_header
from reid_core.media.photo import MAX_PIXELS, Photo
from reid_core.sources.entry import Outline

# From stored to upright pixels, by EXIF orientation: whether to swap x and y, then to mirror x, and to mirror y.
_TURNS = {
    1: (0, 0, 0),
    2: (0, 1, 0),
    3: (0, 1, 1),
    4: (0, 0, 1),
    5: (1, 0, 0),
    6: (1, 1, 0),
    7: (1, 1, 1),
    8: (1, 0, 1),
}


def placed(outline: Outline, photo: Photo, origin: Origin) -> Box | Region:
    frame = Box(0, 0, photo.width, photo.height)
    (swap, mirror_x, mirror_y), canvas = _canvas(outline, photo)
    result: Box | Region | None
    if outline.has_mask:
        mask = _mask(outline, canvas, photo.name)
        mask = (mask.T if swap else mask)[:: -1 if mirror_y else 1, :: -1 if mirror_x else 1]
        result = Region.from_mask(mask, frame, origin, outline.confidence)
    else:
        x, y, width, height = outline.box or (0, 0, 0, 0)
        corners = np.array([(x, y), (x + width, y + height)]) / (1 if outline.fractions else canvas)
        corners = corners[:, ::-1] if swap else corners
        corners = np.where((mirror_x, mirror_y), 1 - corners, corners).clip(0, 1) * frame.size
        result = box if (box := Box.between(*corners.min(0).tolist(), *corners.max(0).tolist())).area else None
    if result is None:
        raise BadFile(photo.name, f"a box or mask is empty, or lies outside its {photo.width} × {photo.height} pixels")
    return result


def _canvas(outline: Outline, photo: Photo) -> tuple[tuple[int, int, int], Size]:
    """How the picture that the outline was drawn on must be turned, and its size."""
    orientation, upright = read_header(io.BytesIO(photo.data)).orientation, (photo.width, photo.height)
    stored = upright[::-1] if _TURNS[orientation][0] else upright
    if not outline.canvas:
        return (_TURNS[orientation], stored) if orientation in outline.unturned else (_TURNS[1], upright)
    width, height = outline.canvas
    for turn, size in ((_TURNS[1], upright), (_TURNS[orientation], stored)):
        if 0 < width * height <= MAX_PIXELS and abs(width * size[1] / (height * size[0]) - 1) < 0.02:
            return turn, outline.canvas
    cause = f"its annotations are for {width} × {height} pixels, but it has {photo.width} × {photo.height}"
    raise BadFile(photo.name, cause)


def _mask(outline: Outline, canvas: Size, file: str) -> Mask:
    from pycocotools import mask as coco

    width, height = canvas
    try:
        if outline.runs and not _are_whole(outline.runs, width * height):
            raise ValueError("The runs are cut short.")
        if isinstance(outline.runs, str):
            runs = {"size": [height, width], "counts": outline.runs}
        elif outline.runs:
            runs = coco.frPyObjects({"size": [height, width], "counts": list(outline.runs)}, height, width)
        else:
            scale = canvas if outline.fractions else 1
            corners = [(np.reshape(polygon, (-1, 2)) * scale).clip(0, canvas) for polygon in outline.polygons]
            runs = coco.merge(coco.frPyObjects([points.ravel().tolist() for points in corners], height, width))
        mask = coco.decode(runs)
        if np.count_nonzero(mask) != coco.area(runs):
            raise ValueError("The runs do not fill the picture.")
    except (ValueError, OverflowError) as error:
        raise BadFile(file, "its mask's RLE is damaged") from error
    return np.asarray(mask > 0)


def _are_whole(runs: str | tuple[int, ...], area: int) -> bool:
    """pycocotools reads past the end of those that are not."""
    return bool(re.fullmatch("[0-o]*[0-O]", runs)) if isinstance(runs, str) else sum(runs) == area
