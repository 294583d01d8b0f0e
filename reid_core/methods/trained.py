"""What a method adds when it rests on a network that each catalog trains. Nothing here loads torch."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from reid_core.methods.base import Entry, Features, Method, State
from reid_core.patterns import at_body_scale
from reid_core.profiles import Settings
from reid_core.progress import Progress
from reid_core.recipes import Trainable
from reid_core.segmentation.chip import Chip, make_chip

if TYPE_CHECKING:
    from reid_core.models.networks import Lesson


@dataclass(frozen=True, eq=False)
class Course:
    """What a network may learn from."""

    chips: Sequence[Chip]
    individuals: NDArray[np.int64]  # of each chip, numbered from 0 without gaps
    settings: Settings
    seed: int
    progress: Progress  # raises when the run is cancelled
    must_hurry: Callable[[], bool]  # true once preparing has used its share of the time


class TrainedMethod(Method[Features, State, Entry], Trainable):
    """Its features depend on the network, so the gallery keeps them under the model's id."""

    @classmethod
    def why_not(cls, settings: Settings) -> str | None:
        if not cls.serves(settings):
            return f"The method {cls.name} needs the profile {' or '.join(cls.profiles)}."
        if settings.has_model(cls.name):
            return None
        return f"The method {cls.name} must be trained first: use the Train screen, or `resight train {cls.name}`."

    @classmethod
    def edition(cls, settings: Settings) -> str:
        return f"{cls.version}-{next(model.id for model in settings.trained if model.name == cls.name)}"

    @property
    def network(self) -> Any:
        """What `build` gave, with its trained weights, ready for inference."""
        return next(model for model in self.settings.trained if model.name == self.name).network()

    @classmethod
    @abstractmethod
    def lesson(cls, network: Any, course: Course) -> "Lesson":
        """Prepares the examples. The same course must give the same lesson, as a resumed run prepares again."""

    @classmethod
    def for_course(cls, chip: Chip, settings: Settings) -> Chip:
        """No larger than the method needs, as a whole catalog is held in memory."""
        return make_chip(chip.region, chip.view, *at_body_scale(chip.rgb, chip.mask), settings.model)
