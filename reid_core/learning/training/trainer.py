"""From named animals to a trained network, and its score beside that of the one in use."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch

from reid_core.learning import metrics
from reid_core.learning.splits import Example, individuals_of
from reid_core.learning.training.loop import run_steps
from reid_core.learning.training.needs import require_enough
from reid_core.learning.training.validation import WARPS, Found, hold_out, outcomes_of, stands_out_more
from reid_core.learning.training.watching import Run, Trained
from reid_core.learning.warps import warped
from reid_core.methods import trained_methods
from reid_core.methods.trained import Course, TrainedMethod
from reid_core.models.networks import Network
from reid_core.models.trained import TrainedModel
from reid_core.parallel import in_parallel
from reid_core.profiles import Settings
from reid_core.recipes import Recipe
from reid_core.segmentation.chip import Chip

PREPARING_SHARE = 0.4  # of the time


def untrained(method: type[TrainedMethod], recipe: Recipe, settings: Settings, seed: int) -> Network:
    torch.manual_seed(seed)
    return method.build(replace(recipe, pattern=recipe.pattern or settings.pattern))


def holding(settings: Settings, name: str, network: Network, seen: frozenset[str] = frozenset()) -> Settings:
    """With a network that has no file."""
    return settings.with_model(name, TrainedModel(name, f"in-memory-{id(network)}", lambda: network, lambda: seen))


def train(
    method: type[TrainedMethod],
    recipe: Recipe,
    examples: Sequence[Example],
    chip_of: Callable[[int], Chip],
    settings: Settings,
    run: Run,
) -> Trained:
    """`chip_of` gives an example's chip by its number."""
    individuals = individuals_of(examples)
    require_enough(len(examples), len(set(individuals)))
    parts = hold_out(examples, settings.seen(trained_methods()))
    chips = list(
        in_parallel(
            lambda at: method.for_course(chip_of(at), settings), range(len(examples)), "Reading photos", run.progress
        )
    )
    gallery = [(chips[at], int(individuals[at])) for at in parts.gallery.tolist()]
    queries = [
        (warped(chips[at], at, settings.model) if parts.scheme == WARPS else chips[at], int(individuals[at]))
        for at in parts.asked.tolist()
    ]

    def found(using: Settings) -> list[Found]:
        return outcomes_of(method(using), gallery, queries, run.progress)

    before = found(settings) if settings.has_model(method.name) else []
    former = metrics.mean_average_precision(before) if before else None
    run.progress("Loading the network, which is downloaded the first time", 0, 1)
    network = untrained(method, recipe, settings, run.seed)
    with_network = holding(settings, method.name, network)
    course = Course(
        [chips[at] for at in parts.training.tolist()],
        np.unique(individuals[parts.training], return_inverse=True)[1],
        replace(settings, trained=()),
        run.seed,
        run.progress,
        lambda: run.seconds > PREPARING_SHARE * run.budget,
    )
    learned = [examples[at] for at in parts.training.tolist()]
    facts = (method.version, network.recipe, run.seed, [(each.id, each.photo, each.individual) for each in learned])
    run_steps(
        method.lesson(network, course),
        recipe,
        lambda: metrics.mean_average_precision(found(with_network)),
        run,
        hashlib.sha256(repr(facts).encode()).hexdigest(),
    )
    (_, first), *_, (_, last) = run.curves.validation
    network.eval()
    wins_tie = last == former and stands_out_more(found(with_network), before)
    return Trained(network, frozenset(each.photo for each in learned), parts.scheme, last, first, former, wins_tie)
