"""A run: how a person limits it, what they see of it, and what it gives."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from reid_core.progress import Progress, silent

if TYPE_CHECKING:
    from reid_core.models.networks import Network


@dataclass
class Curves:
    """Each point is the share of the run that was done, and a value."""

    loss: list[tuple[float, float]] = field(default_factory=list)
    validation: list[tuple[float, float]] = field(default_factory=list)  # mAP, in percent
    seconds: float = 0.0  # spent so far, over all attempts
    seconds_left: float | None = None


@dataclass(eq=False)
class Run:
    seed: int = 0
    minutes: float | None = None
    checkpoint: Path | None = None  # resumed from, if it is of the same run
    progress: Progress = silent  # may raise, to cancel
    report: Callable[[Curves], None] = lambda curves: None
    curves: Curves = field(default_factory=Curves)
    started: float = field(default_factory=time.monotonic)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    @property
    def budget(self) -> float:
        return 60 * self.minutes if self.minutes else float("inf")


@dataclass(frozen=True, eq=False)
class Trained:
    network: "Network"
    seen: frozenset[str]  # digests of the photos that it learned from
    validation: str  # what was held out, in words
    score: float  # on that, in percent
    untrained_score: float
    former_score: float | None  # of what is in use, on the same photos; None if there is nothing to beat
    wins_tie: bool = False

    @property
    def is_better(self) -> bool:
        former = self.former_score
        return former is None or self.score > former or (self.score == former and self.wins_tie)
