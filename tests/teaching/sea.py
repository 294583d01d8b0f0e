"""Drawn frames of fins on rough water, and catalogs of them."""

import cv2
import numpy as np

from reid_core import Catalog, Settings
from reid_core.catalog import edits, queries
from reid_core.geometry import Box, Origin, Region
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import open_photo
from reid_core.segmentation.marked import MarkedPhoto

FRAME = Box(0, 0, 480, 320)
DARK = (40, 40, 45)


def sea_frame(seed, fins=1, colour=DARK):
    """Fins come from left to right, each on a back. The first is the largest."""
    random = np.random.default_rng(seed)
    waves = cv2.resize(random.normal(0, 18, (40, 24, 1)), FRAME.size, interpolation=cv2.INTER_CUBIC)
    rgb, regions = np.clip(waves[..., None] + (80, 125, 160), 0, 255).astype(np.uint8), []
    for place in range(fins):
        size = random.integers(70, 85) - 14 * place
        x, y = (
            random.integers(70, 110) + 230 * place if fins > 1 else random.integers(90, 310),
            random.integers(60, 170),
        )
        cv2.ellipse(rgb, (x + size // 2, y + size + 12), (round(1.1 * size), 18), 0, 0, 360, colour, -1, cv2.LINE_AA)
        outline = np.array([(0, 1), (0.25, 0.45), (0.55, 0.12), (0.9, 0), (0.75, 0.4), (0.8, 0.75), (1, 1)])
        mask = cv2.fillPoly(np.zeros(rgb.shape[:2], np.uint8), [(outline * size + (x, y)).astype(np.int32)], 1) > 0
        rgb[mask] = colour
        regions.append(Region.from_mask(mask, FRAME, Origin.PERSON))
    return MarkedPhoto(rgb, FRAME, [each.box for each in regions], regions=regions)


def photo_of(frame, name="frame.jpg"):
    return open_photo(to_jpeg(frame.rgb), name)


def add_frame(catalog, frame, regions=(), name=None):
    """Records the photo with these animals, without looking for any."""
    photo = photo_of(frame, f"frame-{catalog.counts().photos}.jpg")
    catalog.store.originals.keep(photo)
    with catalog.record.action("Added a frame", "tester") as action:
        photo_id = edits.add_photo(action, photo)
        if name:
            action.update("photos", photo_id, waiting_labels=f'{{"individual": "{name}", "encounter": "{photo_id}"}}')
        for region in regions:
            edits.add_animal(action, photo_id, region)
    return queries.photos(catalog.record, "id = ?", photo_id)[0]


def marked_catalog(folder, count):
    catalog = Catalog(folder, Settings())
    for frame in map(sea_frame, range(count)):
        add_frame(catalog, frame, frame.regions)
    return catalog


def unchecked(box):
    return Region(box, np.ones(box.size[::-1], bool), Origin.MODEL, 0.9)
