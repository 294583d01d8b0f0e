"""Fits a finder's probes to marked photos."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from reid_core.geometry import Box
from reid_core.learning.training.watching import Run
from reid_core.models import runtime
from reid_core.parallel import in_parallel
from reid_core.segmentation.marked import MarkedPhoto, Tally, object_shares, tally
from reid_core.segmentation.token_finder.network import TokenFinder
from reid_core.segmentation.token_finder.recipe import FEWEST_ACROSS, MOST_ACROSS, FinderRecipe
from reid_core.segmentation.token_finder.views import View, close_up, tiles

SMALL_OBJECT = 3.5  # tokens across the smaller ones among those marked
CLOSE_UPS = 72  # of marked objects, in all
CLOSE_UPS_EACH = 2, 10
BACKGROUND_TOKENS = 600  # of a tile
MIDDLE_SHARE = 0.1
MIDDLE_PENALTY, INSIDE_PENALTY = 0.001, 0.01  # times the weight decay
FOLDS = 3
UNMARKED = 0.65  # a find this sure, by a finder that has not seen the photo, is taken for an animal that no one marked


@dataclass(frozen=True, eq=False)
class _Study:
    photo: MarkedPhoto
    survey: list[View]
    close_ups: list[View]


def teach_finder(
    photos: Sequence[MarkedPhoto], recipe: FinderRecipe, model: str, threshold: float, run: Run
) -> tuple[TokenFinder, Tally]:
    """With how it does on photos that it has not seen, each left out in turn. Needs two photos or more."""
    suited = np.clip(SMALL_OBJECT / np.quantile(object_shares(photos), 0.2), FEWEST_ACROSS, MOST_ACROSS)
    recipe = replace(recipe, model=model, across=recipe.across or round(suited))
    each = int(np.clip(CLOSE_UPS // sum(len(photo.boxes) for photo in photos), *CLOSE_UPS_EACH))

    def study(at: int) -> _Study:
        photo, random = photos[at], np.random.default_rng([run.seed, at])
        boxes = [_shaken(box, random) & photo.frame for box in photo.boxes for _ in range(each)]
        close_ups = [close_up(photo.rgb, photo.frame, model, box, turn % 2 == 1) for turn, box in enumerate(boxes)]
        return _Study(photo, tiles(photo.rgb, photo.frame, model, recipe.across), close_ups)

    studies = list(in_parallel(study, range(len(photos)), "Looking at the marked photos", run.progress))
    recipe = replace(recipe, channels=studies[0].survey[0].tokens.shape[2])
    folds = min(FOLDS, len(photos))
    finders = []
    for fold in range(folds):
        run.progress("Learning", fold, folds)
        finders.append(_fitted([each for at, each in enumerate(studies) if at % folds != fold], recipe))

    def trial(at: int) -> list[tuple[Box, float]]:
        return finders[at % folds].boxes(photos[at].rgb, photos[at].frame, 0.6 * threshold, studies[at].survey)

    trials = list(in_parallel(trial, range(len(photos)), "Trying it on photos that it has not seen", run.progress))
    result = tally(photos, [[box for box, confidence in found if confidence >= threshold] for found in trials])
    return _fitted([_corrected(*each, model) for each in zip(studies, trials, strict=True)], recipe), result


def _shaken(box: Box, random: np.random.Generator) -> Box:
    """As the survey might have placed it."""
    size = np.array(box.size) * np.exp(random.uniform(-0.4, 0.5) + random.uniform(-0.15, 0.15, 2))
    centre = box[:2] + box.size * random.uniform(0.25, 0.75, 2)
    return Box.between(*(centre - size / 2), *(centre + size / 2))


def _corrected(study: _Study, found: list[tuple[Box, float]], model: str) -> _Study:
    """A stray find becomes an example of background, unless it is so sure that it may be an unmarked animal."""
    photo = study.photo
    strays = [each for each in found if all(each[0].iou(box) < 0.1 for box in (*photo.boxes, *photo.doubtful))]
    unmarked = [
        box for box, sureness in strays if sureness >= UNMARKED and all(box.iou(each) < 0.3 for each in photo.removed)
    ]
    wrong = [*photo.removed, *(box for box, _ in strays if box not in unmarked)][:4]
    close_ups = [*study.close_ups, *(close_up(photo.rgb, photo.frame, model, box) for box in wrong)]
    return _Study(replace(photo, doubtful=[*photo.doubtful, *unmarked]), study.survey, close_ups)


def _fitted(studies: Sequence[_Study], recipe: FinderRecipe) -> TokenFinder:
    middles, sizes, insides = [], [], []
    for study in studies:
        photo = study.photo
        for view in study.survey:
            middle = np.zeros(view.tokens.shape[:2], bool)
            for box in photo.boxes:
                reach = np.maximum(np.divide(box.size, 4), view.cell / 2)
                own = (np.abs(view.centres - box[:2] - np.divide(box.size, 2)) <= reach).all(-1)
                sizes.append((view.tokens[own], np.tile(np.log(box.size / view.cell), (own.sum(), 1))))
                middle |= own
            outside = (_cover(view, photo.boxes) < 0.5) & (_cover(view, photo.doubtful) == 0)
            near = _cover(view, [box.grown(0.5) for box in (*photo.boxes, *photo.removed)]) > 0
            sampled = np.random.default_rng(0).random(middle.shape) < BACKGROUND_TOKENS / middle.size
            used = middle | (outside & (near | sampled))
            middles.append((view.tokens[used], middle[used, None]))
        for view in study.close_ups:
            inside = _cover(view, photo.boxes)
            used = (inside > 0) | (_cover(view, photo.doubtful) == 0)
            insides.append((view.tokens[used], inside[used, None]))
    finder = TokenFinder(recipe)
    probes = {
        "middle": _logistic(middles, recipe, MIDDLE_PENALTY, MIDDLE_SHARE),
        "size": _ridge(sizes),
        "inside": _logistic(insides, recipe, INSIDE_PENALTY),
    }
    finder.load_state_dict(probes)
    return finder.eval()


def _cover(view: View, boxes: Sequence[Box]) -> np.ndarray:
    return np.max([np.zeros(view.tokens.shape[:2]), *map(view.cover, boxes)], 0)


def _stacked(examples: Sequence[tuple[np.ndarray, np.ndarray]]) -> list[torch.Tensor]:
    runtime.use_all_threads()
    return [torch.from_numpy(np.concatenate(part, dtype=np.float32)) for part in zip(*examples, strict=True)]


def _logistic(
    examples: Sequence[tuple[np.ndarray, np.ndarray]], recipe: FinderRecipe, penalty: float, least_share: float = 0
) -> torch.Tensor:
    """Rare positives are weighted up to `least_share` of the whole."""
    tokens, targets = _stacked(examples)
    mean = tokens.mean(0)
    tokens -= mean
    boost = (least_share / targets.mean()).clamp(min=1)
    probe = torch.zeros(tokens.shape[1] + 1, 1, requires_grad=True)
    optimiser = torch.optim.LBFGS([probe], recipe.learning_rate, recipe.steps, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        value = binary_cross_entropy_with_logits(tokens @ probe[:-1] + probe[-1], targets, pos_weight=boost)
        value = value + recipe.weight_decay * penalty * probe[:-1].square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    return torch.cat([probe[:-1], probe[-1:] - mean @ probe[:-1]]).detach()


def _ridge(examples: Sequence[tuple[np.ndarray, np.ndarray]]) -> torch.Tensor:
    tokens, targets = _stacked(examples)
    centred = tokens - tokens.mean(0)
    spread = centred.T @ centred / len(tokens) + 0.01 * torch.eye(tokens.shape[1])
    weights = torch.linalg.solve(spread, centred.T @ targets / len(tokens))
    return torch.cat([weights, (targets.mean(0) - tokens.mean(0) @ weights)[None]])
