"""Batches of body spots, each seen in two views."""

import numpy as np
import torch

from reid_core.arrays import Floats
from reid_core.geometry import size_of
from reid_core.methods.body_spots.cutting import picture_of
from reid_core.methods.body_spots.mining import Link, link_to_itself, mine
from reid_core.methods.body_spots.network import PatchNetwork
from reid_core.methods.body_spots.views import distorted, retaken, turn_between
from reid_core.methods.trained import Course
from reid_core.models.networks import Lesson
from reid_core.parallel import in_parallel

MOST_ANIMALS, FEWEST_ANIMALS = 600, 12
MINED_SHARE = 0.7  # of a batch, given enough mined pairs
ENOUGH_MINED = 30
SPOT_SPACING = 3  # blocks of a link's grid; nearer spots would be one class
TILT = 20  # degrees by which both views of an upright animal may turn together
REACH = 1.1  # patches' sides from a view's middle to its farthest spot


class SpotLesson(Lesson):
    def __init__(self, network: PatchNetwork, course: Course) -> None:
        super().__init__()
        self.network = network
        links, any_way_up = mine(course, network.recipe.mined_photos)
        network.any_way_up.fill_(any_way_up)
        linked = dict.fromkeys(at for link in links for at in (link.first, link.second))
        order = list(linked | dict.fromkeys(np.random.default_rng(course.seed).permutation(len(course.chips)).tolist()))

        def pictures_of(at: int) -> tuple[np.ndarray, ...]:
            chip = course.chips[at]
            photos = chip.rgb, retaken(chip.rgb, np.random.default_rng([course.seed, at]))
            return tuple(picture_of(rgb, chip.mask, network.recipe) for rgb in photos)

        order = order[: max(MOST_ANIMALS, len(linked))]
        self.pictures: dict[int, tuple[np.ndarray, ...]] = {}  # as taken, and retaken
        for at, pictures in zip(
            order, in_parallel(pictures_of, order, "Drawing patterns", course.progress), strict=True
        ):
            self.pictures[at] = pictures
            if len(self.pictures) >= max(FEWEST_ANIMALS, len(linked)) and course.must_hurry():
                break
        self.individuals = course.individuals
        self.mined = links
        self.synthetic = [link_to_itself(at, course.chips[at].mask, network.recipe.rim) for at in self.pictures]

    def views(self, random: np.random.Generator) -> tuple[torch.Tensor, torch.Tensor]:
        """Two batches of embeddings. A row is one spot in both, and no two rows are the same spot."""
        firsts, seconds = zip(*(self._two_views(link, random) for link in self._links(random)), strict=True)
        pictures, centres = zip(*firsts, *seconds, strict=True)
        poses = self.network.poses()
        chosen = random.permutation(len(poses))[: self.network.recipe.trained_copies]
        return self.network(pictures, centres, [poses[at] for at in chosen]).chunk(2)

    def _links(self, random: np.random.Generator) -> list[Link]:
        """Each of another individual."""
        share, chosen = MINED_SHARE * min(1, len(self.mined) / ENOUGH_MINED), dict[int, Link]()
        for _ in range(4 * self.network.recipe.pairs):
            links = self.mined if random.random() < share else self.synthetic
            link = links[random.integers(len(links))]
            chosen.setdefault(int(self.individuals[link.first]), link)
        return list(chosen.values())[: self.network.recipe.pairs]

    def _two_views(self, link: Link, random: np.random.Generator) -> list[tuple[np.ndarray, Floats]]:
        side = self.network.recipe.input_side
        first = self.pictures[link.first][0]
        second = self.pictures[link.second][int(link.first == link.second or random.random() < 0.2)]
        cells = np.argwhere(link.trusted)
        points, targets = link.points[link.trusted] * size_of(first), link.targets[link.trusted] * size_of(second)
        middle = random.integers(len(cells))
        kept = ((cells - cells[middle]) % SPOT_SPACING == 0).all(1)
        for each in (points, targets):
            kept &= np.linalg.norm(each - each[middle], axis=1) < REACH * side
        degrees = random.uniform(-1, 1) * (180 if self.network.any_way_up else TILT)
        return [
            distorted(first, points[kept], degrees, side, random),
            distorted(second, targets[kept], degrees + turn_between(points, targets), side, random),
        ]
