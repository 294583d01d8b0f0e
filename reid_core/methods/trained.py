"""What a method adds when it rests on a network that each catalog trains. Nothing here loads torch."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from reid_core.errors import ResightError
from reid_core.methods.base import Entry, Features, Method, State
from reid_core.patterns import PATTERNS, at_body_scale
from reid_core.profiles import Settings
from reid_core.progress import Progress
from reid_core.segmentation.chip import Chip, make_chip

if TYPE_CHECKING:
    from reid_core.models.networks import Lesson, Network

PHOTO = "photo"


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How a network is built, trained and used. Each method adds its own fields: text, numbers and booleans."""

    steps: int
    learning_rate: float
    weight_decay: float = 0.01
    decay_steps: int = 0  # the rate falls by a tenth this many times over a run; 0 is a cosine fall
    pattern: str = ""  # empty takes the catalog's; `photo` extracts none

    def __post_init__(self) -> None:
        require(self.steps >= 1 and 0 < self.learning_rate <= 1, "steps is 1 or more, and learning_rate is 0 to 1")
        require(self.weight_decay >= 0 and self.decay_steps >= 0, "weight_decay and decay_steps are 0 or more")
        require(self.pattern in ("", PHOTO, *PATTERNS), f"pattern is one of {', '.join([*PATTERNS, PHOTO])}")


def require(holds: bool, rule: str) -> None:
    if not holds:
        raise ResightError(f"These settings cannot be used: {rule}.")


@dataclass(frozen=True, eq=False)
class Course:
    """What a network may learn from."""

    chips: Sequence[Chip]
    individuals: NDArray[np.int64]  # of each chip, numbered from 0 without gaps
    settings: Settings
    seed: int
    progress: Progress  # raises when the run is cancelled
    must_hurry: Callable[[], bool]  # true once preparing has used its share of the time


class TrainedMethod(Method[Features, State, Entry]):
    """Its features depend on the network, so the gallery keeps them under the model's id."""

    summary: ClassVar[str]  # one sentence for a biologist: what it does and which animals it suits
    presets: ClassVar[Mapping[str, Recipe]]  # `default` first

    @classmethod
    def why_not(cls, settings: Settings) -> str | None:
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
    def build(cls, recipe: Any) -> "Network":
        """The untrained network."""

    @classmethod
    @abstractmethod
    def lesson(cls, network: Any, course: Course) -> "Lesson":
        """Prepares the examples. The same course must give the same lesson, as a resumed run prepares again."""

    @classmethod
    def for_course(cls, chip: Chip, settings: Settings) -> Chip:
        """No larger than the method needs, as a whole catalog is held in memory."""
        return make_chip(chip.region, chip.view, *at_body_scale(chip.rgb, chip.mask), settings.model)

    @classmethod
    def recipe(cls, preset: str = "default", changes: Sequence[str] = ()) -> Any:
        """A preset, with changes written as `name=value`."""
        if preset not in cls.presets:
            raise ResightError(f"{cls.name} has no preset {preset!r}. Choose one of: {', '.join(cls.presets)}.")
        return changed(cls.presets[preset], changes)


def changed(recipe: Recipe, changes: Sequence[str]) -> Any:
    values = asdict(recipe)
    for name, _, text in (change.partition("=") for change in changes):
        if name not in values:
            raise ResightError(f"There is no setting {name!r}. Choose one of: {', '.join(values)}.")
        kind = type(values[name])
        try:
            values[name] = {"true": True, "false": False}[text.lower()] if kind is bool else kind(text)
        except (KeyError, ValueError):
            raise ResightError(f"{text!r} does not suit {name}, which is now {values[name]}.") from None
    return type(recipe)(**values)
