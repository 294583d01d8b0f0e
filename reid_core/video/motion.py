"""Carries a box from one frame to the next by optical flow, so that the detector need not see every frame."""

import cv2
import numpy as np

from reid_core.arrays import Floats, Grey

FLOW_SIDE = 400
GRID = np.linspace(0.2, 0.8, 6)  # of a box, whose rim is mostly background
RETURN_ERROR = 1.0  # pixels, for a point that is followed forward and back
LEAST_LIKENESS = 0.7  # correlation of a point's surroundings in the two frames
WINDOW = (11, 11)
STILL, FEWEST_MOVING = 1.0, 1 / 3  # pixels; and the share of points that must move for the still ones to be background


def shift_of(box: np.ndarray, before: Grey, after: Grey) -> tuple[np.ndarray, float]:
    """How far what was in the box (x, y, width, height) has moved, and the share of it that could be followed."""
    points = (box[:2] + np.dstack(np.meshgrid(GRID, GRID)).reshape(-1, 2) * box[2:]).astype("f")
    moved, found, _ = cv2.calcOpticalFlowPyrLK(before, after, points, None, winSize=WINDOW)
    back, _, _ = cv2.calcOpticalFlowPyrLK(after, before, moved, None, winSize=WINDOW)
    returned = np.flatnonzero(found.ravel() & (np.linalg.norm(back - points, axis=1) < RETURN_ERROR))
    same = [at for at in returned if _likeness(before, points[at], after, moved[at]) > LEAST_LIKENESS]
    if not same:
        return np.zeros(2), 0.0
    shifts = (moved - points)[same]
    moving = np.linalg.norm(shifts, axis=1) > STILL
    return np.median(shifts[moving] if moving.mean() > FEWEST_MOVING else shifts, axis=0), len(same) / len(points)


def _likeness(before: Grey, point: Floats, after: Grey, moved: Floats) -> float:
    patches = cv2.getRectSubPix(before, WINDOW, point.tolist()), cv2.getRectSubPix(after, WINDOW, moved.tolist())
    return float(cv2.matchTemplate(*patches, cv2.TM_CCOEFF_NORMED)[0, 0])
