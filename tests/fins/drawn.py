"""Drawn fins, whose trailing edges are known exactly."""

import cv2
import numpy as np

from reid_core.geometry import Box, Origin, Region, Trace
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import open_photo
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Frame, cut_chip

SETTINGS = Settings("fin")
ALONG = np.linspace(0, 1, 600)


def notch(place, width, depth):
    return depth * np.exp(-(((ALONG - place) / width) ** 2))


def draw_fin(individual, shot=0, side=480, mirrored=False, gained=0.0, body=False, rim=0.0):
    """The picture, the mask and the trailing edge. `rim` is the width of a pale margin along that edge."""
    own, random = np.random.default_rng(individual), np.random.default_rng([individual, shot])
    notches = sum(notch(own.uniform(0.1, 0.85), own.uniform(0.008, 0.02), own.uniform(0.008, 0.022)) for _ in range(9))
    y = 0.12 + 0.66 * ALONG
    trailing = np.c_[0.68 - 0.3 * ALONG + 0.34 * ALONG**3 - notches - gained, y]
    leading = np.c_[0.68 - 0.14 * ALONG**0.5 - 0.46 * ALONG**1.1, y][::-1]
    back = [[3, 0.95], [2.8, 1.4], [-1.8, 1.4], [-2, 0.95]] if body else [[0.4, 0.79]]
    view = np.eye(2) + (random.uniform(-0.07, 0.07, (2, 2)) if shot else 0)
    size = (6 * side, 2 * side) if body else (side, side)

    def placed(points):
        return (((points - 0.5) @ view) * (-1 if mirrored else 1, 1)) * side + np.divide(size, 2)

    def filled(points):
        corners = [(16 * (placed(points) - 0.5)).round().astype(np.int32)]
        return cv2.fillPoly(np.zeros(size[::-1], np.uint8), corners, 255, cv2.LINE_AA, 4)[..., None] / np.float32(255)

    whole, dark = (filled(np.vstack([trailing - (inset, 0), back, leading])) for inset in (0, rim))
    waves = cv2.resize(random.normal(0, 9, (40, 10)).astype(np.float32), size, interpolation=cv2.INTER_CUBIC)[..., None]
    rgb = (waves + np.float32([95, 135, 170])) * (1 - whole) + np.float32([88, 122, 153]) * (whole - dark) + 45 * dark
    return rgb.clip(0, 255).astype(np.uint8), whole[..., 0] > 0.5, placed(trailing).astype(np.float32)


def fin_photo(individual, shot=0, **how):
    """The photo, a mask too blurred to show a notch, and the true trace."""
    rgb, mask, edge = draw_fin(individual, shot, **how)
    photo = open_photo(to_jpeg(rgb), f"fin-{individual}-{shot}.jpg")
    blurred = cv2.blur(mask.astype(np.float32), (how.get("side", 480) // 16,) * 2) > 0.5
    region = Region.from_mask(blurred, Box(0, 0, photo.width, photo.height), Origin.MODEL)
    return photo, region, Trace(edge, edge[[0, -1]])


def fin_chip(individual, shot=0, **how):
    photo, region, truth = fin_photo(individual, shot, **how)
    return cut_chip(Frame(photo), region, SETTINGS.model), truth


def distances(points, line):
    return np.linalg.norm(points[:, None] - line, axis=2).min(1)
