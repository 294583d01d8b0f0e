"""Finds the same body spots in two photos of one individual, with the default matcher."""

from dataclasses import dataclass

import cv2
import numpy as np

from reid_core.arrays import Floats, Mask
from reid_core.geometry import resize_mask, scaled, size_of
from reid_core.methods.base import View
from reid_core.methods.body_spots.cutting import inner
from reid_core.methods.patches.alignment import BLOCK, ZOOM, Alignment
from reid_core.methods.patches.method import Body, Patches
from reid_core.methods.trained import Course
from reid_core.parallel import in_parallel
from reid_core.patterns import at_body_scale

FITTING_SAMPLE = 24  # animals
MOST_OF_ONE = 6  # photos
LEAST_CORRELATION = 0.3
FEWEST_BLOCKS = 150  # about a tenth of a body


@dataclass(frozen=True, eq=False)
class Link:
    """Two views of one individual, over a fine grid on the first. Places are x, y, as fractions of each view."""

    first: int
    second: int
    trusted: Mask
    points: Floats
    targets: Floats


def link_to_itself(at: int, mask: Mask, rim: float) -> Link:
    """For a synthetic second view. The mask is at body scale."""
    points = _grid(mask)
    return Link(at, at, inner(resize_mask(mask, size_of(points)), rim), points, points)


def mine(course: Course, most_photos: int) -> tuple[list[Link], bool]:
    """The pairs that align, and whether the animals lie in any direction."""
    random, matcher = np.random.default_rng(course.seed), Patches(course.settings)
    groups = [
        random.permutation(np.flatnonzero(course.individuals == each))[:MOST_OF_ONE].tolist()
        for each in random.permutation(course.individuals.max() + 1)
    ]
    resighted = [at for group in groups if len(group) > 1 for at in group][:most_photos]
    others = [at for group in groups for at in group if at not in resighted]
    chosen = resighted + others[: max(0, FITTING_SAMPLE - len(resighted))]
    bodies: list[Body] = []
    for body in in_parallel(lambda at: matcher.describe(course.chips[at]), chosen, "Reading coats", course.progress):
        bodies.append(body)
        if course.must_hurry() and len(bodies) >= FITTING_SAMPLE // 2:
            break
    individuals, step = course.individuals[chosen[: len(bodies)]], max(1, len(bodies) // FITTING_SAMPLE)
    matcher = matcher.using(matcher.fit(bodies[::step], individuals[::step]))
    any_way_up = bool(matcher.state.any_way_up[0])
    if not resighted or course.must_hurry():
        return [], any_way_up
    gallery = matcher.enrolled(list(in_parallel(matcher.encode, bodies, "Indexing coats", course.progress)))
    rows = np.arange(len(bodies))

    def later_photos(row: int) -> np.ndarray:
        return rows[(individuals == individuals[row]) & (rows > row)]

    def links_of(row: int) -> list[Link]:
        view = View(individuals, rows != row)
        aligned = gallery.rescore(gallery.retrieve(bodies[row], view), later_photos(row), view).workings.aligned
        chip = course.chips[chosen[row]]
        points = _grid(at_body_scale(chip.rgb, chip.mask)[1])  # as the matcher saw it, which may differ by a pixel
        return [
            Link(chosen[row], chosen[other], trusted, points, alignment.targets)
            for other, alignment in aligned.items()
            if (trusted := _trusted(alignment)).sum() >= FEWEST_BLOCKS
        ]

    links: list[Link] = []
    asked = [row for row in range(len(resighted)) if len(later_photos(row))]
    for found in in_parallel(links_of, asked, "Finding body spots", course.progress):
        links += found
        if course.must_hurry():
            break
    return links, any_way_up


def _trusted(alignment: Alignment) -> Mask:
    inside = ((alignment.targets > 0) & (alignment.targets < 1)).all(2)
    return (cv2.GaussianBlur(alignment.correlation, (0, 0), 2) > LEAST_CORRELATION) & inside


def _grid(mask: Mask) -> Floats:
    """The centres of the blocks that an alignment has for this body."""
    lines = [(np.arange(length // BLOCK) + 0.5) * BLOCK / length for length in scaled(size_of(mask), ZOOM)]
    return np.dstack(np.meshgrid(*lines)).astype(np.float32)
