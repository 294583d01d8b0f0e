"""The steps of one run: seeded, within its time, and saved as it goes."""

import math
from collections.abc import Callable

import numpy as np
import torch

from reid_core.errors import ResightError
from reid_core.learning.training.checkpoint import restore_checkpoint, save_checkpoint
from reid_core.learning.training.watching import Run
from reid_core.models import runtime
from reid_core.models.networks import Lesson, mixed_precision
from reid_core.recipes import Recipe

WARM_UP = 0.05  # of the run
VALIDATIONS = 4  # after the first, which is of the untrained network
VALIDATING_SHARE = 0.1  # of the time; a validation that takes longer is made only at the start and the end
LOSS_POINTS = 100
CHECKPOINT_SECONDS = 10


def rate_at(done: float, recipe: Recipe) -> float:
    """As a share of the recipe's learning rate."""
    if recipe.decay_steps:
        return float(0.9 ** math.floor(done * recipe.decay_steps))
    return min(1, 0.1 + done / WARM_UP) * (1 + math.cos(math.pi * done)) / 2


def run_steps(lesson: Lesson, recipe: Recipe, validate: Callable[[], float], run: Run, identity: str) -> None:
    """Ends when the steps or the time run out. The rate follows whichever is nearer, so a short run also settles."""
    lesson.to(runtime.DEVICE)
    optimiser = torch.optim.AdamW(
        lesson.parameter_groups(recipe.learning_rate), weight_decay=recipe.weight_decay, fused=True
    )
    rates = [group["lr"] for group in optimiser.param_groups]
    step, done = 0, 0.0
    if run.checkpoint and (restored := restore_checkpoint(run.checkpoint, identity, lesson, optimiser)):
        step, done, run.curves = restored
        run.started -= run.curves.seconds
    curves = run.curves

    def validated() -> float:
        before = run.seconds
        curves.validation.append((done, validate()))
        return run.seconds - before

    lesson.eval()
    validation_seconds = 0.0 if curves.validation else validated()
    began, done_before, losses = run.seconds, done, []
    saved, end = began, run.budget - validation_seconds
    while done < 1:
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * rate_at(done, recipe)
        losses.append(_one_step(lesson, optimiser, np.random.default_rng([run.seed, step])))
        step, before = step + 1, done
        by_time = done_before + (1 - done_before) * (run.seconds - began) / max(end - began, 1e-9)
        done = min(1.0, max(step / recipe.steps, by_time))
        if int(done * LOSS_POINTS) > int(before * LOSS_POINTS):
            curves.loss.append((done, float(np.mean(losses))))
            losses = []
        affordable = validation_seconds < VALIDATING_SHARE * run.budget
        if done == 1 or (affordable and int(done * VALIDATIONS) > int(before * VALIDATIONS)):
            lesson.eval()
            validation_seconds = validated()
        # A run that its time limit had hurried on, and that is resumed without one, first catches up with its steps.
        gained, curves.seconds = done - done_before, run.seconds
        curves.seconds_left = (run.seconds - began) * (1 - done) / gained if gained else None
        if run.checkpoint and (done == 1 or run.seconds - saved > CHECKPOINT_SECONDS):
            save_checkpoint(run.checkpoint, identity, lesson, optimiser, step, done, curves)
            saved = run.seconds
        run.report(curves)
        run.progress("Training", int(100 * done), 100)


def _one_step(lesson: Lesson, optimiser: torch.optim.Optimizer, random: np.random.Generator) -> float:
    runtime.use_all_threads()
    torch.manual_seed(int(random.integers(2**31)))
    with mixed_precision():
        loss = lesson.train()(random)
    if not loss.isfinite():
        raise ResightError("Training became unstable and was stopped. Try a lower learning rate, or another seed.")
    optimiser.zero_grad()
    loss.backward()
    torch.nn.utils.clip_grad_norm_(lesson.parameters(), 5.0)
    optimiser.step()
    return float(loss.detach())
