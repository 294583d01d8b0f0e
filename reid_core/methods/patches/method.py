"""The patch method: finds photos that share rare patches in the same arrangement, then aligns the best."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.geometry import resize, scaled, size_of
from reid_core.methods.base import Explanation, Method, Scores, View, stretched, unit
from reid_core.methods.patches import index
from reid_core.methods.patches.alignment import Aligner, Alignment, Texture, texture
from reid_core.methods.patches.codebook import GALLERY_STEP, Codebook, learn_codebook
from reid_core.methods.patches.descriptors import Coat, Pose, sample
from reid_core.methods.patches.holdings import Holdings
from reid_core.methods.patches.packing import Bytes, Codes, pack_codes, pack_texture, unpack_texture
from reid_core.methods.patches.topology import FULL_DEPTH, Matches
from reid_core.parallel import in_parallel
from reid_core.patterns import PATTERNS, at_body_scale
from reid_core.patterns.ridges import dots
from reid_core.segmentation.chip import Chip

QUERY_STEP = 12
POSES = (Pose(), Pose(width=0.77), Pose(width=1.3), Pose(degrees=14), Pose(degrees=-14))
TURNED_POSES = tuple(Pose(degrees=degrees) for degrees in range(36, 325, 24))
UPRIGHT_RATIO = 0.65  # animals stand upright if turning them leaves less than this of their likeness to each other
CHANCE = 0.15  # the correlation that any coat reaches
TOKEN_CHANNELS = 96
FITTING_SAMPLE = 50  # animals
VOTE_UNIT, AGREEMENT_UNIT = 0.05, 0.1  # about what chance gives; signals grow with the logarithm above it


@dataclass(frozen=True, eq=False)
class Body:
    """The animal at body scale. The pattern is drawn from it on demand, so a new profile needs no network."""

    jpeg: NDArray[np.uint8]
    mask_png: NDArray[np.uint8]
    tokens: NDArray[np.int8]


@dataclass(frozen=True, eq=False)
class Workings:
    body: Body
    coat: Coat
    matches: list[Matches]  # for each pose
    textures: Mapping[int, Bytes]  # by row
    aligned: dict[int, Alignment] = field(default_factory=dict)  # by row

    def best_matches(self, row: int) -> tuple[Floats, Floats, Floats]:
        return max(self.matches, key=lambda matches: matches.scores[row]).of(row)


class Patches(Method[Body, Codebook, Codes]):
    name = "patches"
    title = "Coat pattern"
    version = 3
    features_type, state_type, entry_type = Body, Codebook, Codes
    default_weights = (1.1, 3.6)  # votes, agreement once aligned
    weight_spreads = (0.7, 1.2)
    reads_pattern = True

    _holdings: Holdings | None = None

    def describe(self, chip: Chip) -> Body:
        rgb, mask = at_body_scale(chip.rgb, chip.mask)
        grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
        near = cv2.dilate(mask.astype(np.uint8), np.ones((17, 17), np.uint8)) > 0
        grey = np.where(near, grey, cv2.blur(grey, (25, 25)))  # the rest would only take up room
        grid = chip.tokens().grids[-1]
        return Body(
            cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, 88])[1],
            cv2.imencode(".png", mask.astype(np.uint8), [cv2.IMWRITE_PNG_BILEVEL, 1])[1],
            index.to_codes(unit(grid @ _sketch(grid.shape[2]))),
        )

    def fit(self, features: Sequence[Body], individuals: NDArray[np.int64]) -> Codebook:
        chosen = features[:: -(-len(features) // FITTING_SAMPLE)]
        book = learn_codebook([(self._coat(body), body.tokens) for body in chosen], len(features))
        return replace(book, any_way_up=np.array([self.using(book)._lie_any_way_up(chosen[:24])]))

    def upright_gallery(self, bodies: Sequence[Body]) -> Self:
        """A quickly fitted gallery of a few animals, for trying out a pattern."""
        method = self.using(learn_codebook([(self._coat(body), body.tokens) for body in bodies[::3]], len(bodies)))
        return method.enrolled([method.encode(body) for body in bodies])

    def _lie_any_way_up(self, bodies: Sequence[Body]) -> bool:
        """As cattle seen from above do. It needs no names: upright animals resemble each other only upright."""
        if len(bodies) < 6:
            return False
        gallery, rows = self.enrolled([self.encode(body) for body in bodies]), np.arange(len(bodies))

        def ratio(row: int) -> float:
            poses = [Pose(degrees=degrees) for degrees in (0, 90, 180, 270)]
            matches = gallery._search(bodies[row], poses, View(rows, rows != row)).matches
            upright, *turned = (np.sort(each.scores)[-8:-1].sum() for each in matches)  # the best may be a near-twin
            return float(np.mean(turned) / (upright + 1e-9))

        return bool(np.median(list(in_parallel(ratio, rows[:12].tolist()))) > UPRIGHT_RATIO)

    def encode(self, features: Body) -> Codes:
        coat = self._coat(features)
        samples = sample(coat, GALLERY_STEP, Pose())
        vectors = self.state.vectors(samples, coat, features.tokens)
        words = index.nearest_words(vectors, self.state.words, 1)[:, 0].astype(np.int16)
        return Codes(
            pack_codes(index.to_codes(vectors)),
            (samples.posed // GALLERY_STEP).astype(np.uint8),
            words,
            pack_texture(self._texture(features, coat)),
        )

    def enrolled(self, entries: Sequence[Codes]) -> Self:
        grown = copy.copy(self)
        grown._holdings = (self._holdings or Holdings(self.state.words)).plus(entries)
        return grown

    def retrieve(self, query: Body, view: View) -> Scores:
        workings = self._search(query, POSES + TURNED_POSES if self.state.any_way_up[0] else POSES, view)
        votes = np.log1p(np.linalg.norm([each.scores for each in workings.matches], 4, axis=0) / VOTE_UNIT)
        return Scores(np.c_[votes, np.zeros_like(votes)], workings)

    def rescore(self, scores: Scores, shortlist: NDArray[np.int64], view: View) -> Scores:
        """Credits each row where it follows the query's pattern more closely than any other individual does."""
        workings: Workings = scores.workings
        aligned = self._aligned(workings, shortlist.tolist())
        signals = scores.signals * np.array([1, 0], np.float32)
        if aligned:
            rows = list(aligned)
            agreement, owners = np.stack([each.correlation for each in aligned.values()]) ** 2, view.individuals[rows]
            rivals = {owner: agreement[owners != owner].max(0, initial=CHANCE**2) for owner in set(owners)}
            leads = np.maximum(agreement - np.stack([rivals[owner] for owner in owners]), 0)
            inner = np.minimum(resize(workings.coat.depth, size_of(leads[0])) / FULL_DEPTH, 1)
            signals[rows, 1] = np.log1p(np.sqrt((leads**2 * inner).sum((1, 2))) / AGREEMENT_UNIT)
        return Scores(signals, replace(workings, aligned=aligned))

    def explain(self, query: Chip, candidate: Chip, scores: Scores, row: int) -> Explanation:
        workings: Workings = scores.workings
        points, found, credit = workings.best_matches(row)
        other_body = self.describe(candidate)
        other = self._coat(other_body)
        pairs = np.c_[points / size_of(workings.coat.pattern), found / size_of(other.pattern)][(-credit).argsort()]
        query_heat = candidate_heat = np.zeros((1, 1), np.float32)
        if alignment := self._aligned(workings, [row]).get(row):
            # On a fixed scale, so that a poor match looks poor.
            query_heat = np.clip((cv2.GaussianBlur(alignment.correlation, (0, 0), 1.2) - 0.25) / 0.33, 0, 1)
            columns, rows = (pairs[:, :2].clip(0, 0.999) * size_of(query_heat)).astype(int).T
            pairs = pairs[query_heat[rows, columns] > 0.3]  # only matches that the alignment bears out
            candidate_heat = _carried_over(query_heat, alignment.targets, np.array(other.pattern.shape) // 8)

        @cache
        def dense(body: Body, coat: Coat) -> tuple[Floats, Floats]:
            samples = sample(coat, 4, Pose())
            return samples.points, self.state.vectors(samples, coat, body.tokens)

        def alike(x: float, y: float) -> Floats:
            (own_points, own), (other_points, others) = dense(workings.body, workings.coat), dense(other_body, other)
            heat = np.zeros(np.array(other.pattern.shape) // 4 + 1, np.float32)
            if len(own) and len(others):
                nearest = np.linalg.norm(
                    own_points - np.multiply((x, y), size_of(workings.coat.pattern)), axis=1
                ).argmin()
                likeness = others @ own[nearest]
                heat[tuple((other_points // 4).astype(int).T[::-1])] = (
                    stretched(likeness, float(np.median(likeness))) ** 3
                )
            return stretched(cv2.GaussianBlur(heat, (0, 0), 1.2))

        return Explanation(query_heat, candidate_heat, alike, pairs.astype(np.float32))

    def _coat(self, body: Body) -> Coat:
        mask = cv2.imdecode(body.mask_png, cv2.IMREAD_GRAYSCALE) > 0
        return Coat.of(PATTERNS[self.settings.pattern](cv2.imdecode(body.jpeg, cv2.IMREAD_COLOR), mask), mask)

    def _texture(self, body: Body, coat: Coat) -> Texture:
        return texture(coat, dots(cv2.imdecode(body.jpeg, cv2.IMREAD_COLOR), dark=self.settings.pattern == "spots"))

    def _search(self, query: Body, poses: Sequence[Pose], view: View) -> Workings:
        assert self._holdings  # a gallery that is searched has rows
        coat = self._coat(query)
        posed = [
            (samples := sample(coat, QUERY_STEP, pose), self.state.vectors(samples, coat, query.tokens))
            for pose in poses
        ]
        return Workings(query, coat, *self._holdings.search(posed, view, self.name))

    def _aligned(self, workings: Workings, rows: Sequence[int]) -> dict[int, Alignment]:
        aligner = Aligner(self._texture(workings.body, workings.coat))
        matched = {row: workings.best_matches(row) for row in rows if row not in workings.aligned}
        aligned = {
            row: aligner.align(unpack_texture(workings.textures[row]), *each)
            for row, each in matched.items()
            if len(each[0])
        }
        return {row: workings.aligned[row] for row in rows if row in workings.aligned} | aligned


@cache
def _sketch(channels: int) -> Floats:
    """A fixed random projection, which keeps tokens' likeness at a fraction of their size."""
    return np.random.RandomState(0).standard_normal((channels, TOKEN_CHANNELS)).astype(np.float32)


def _carried_over(heat: Floats, targets: Floats, shape: np.ndarray) -> Floats:
    """The query's heat, moved to where each part of it lies on the candidate."""
    finer = scaled(size_of(heat), 2)
    values, where = resize(heat, finer), np.floor(cv2.resize(targets, finer)[..., ::-1] * shape).astype(int)
    inside = ((where >= 0) & (where < shape)).all(2)
    carried = np.zeros(shape, np.float32)
    np.maximum.at(carried, tuple(where[inside].T), values[inside])
    return np.clip(cv2.GaussianBlur(carried, (0, 0), 0.6), 0, 1)
