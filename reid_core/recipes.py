"""What a catalog can train, and with which settings. Nothing here loads torch."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from reid_core.arrays import Grey, Mask, Rgb
from reid_core.errors import ResightError
from reid_core.patterns import PATTERNS
from reid_core.profiles import Settings

if TYPE_CHECKING:
    from reid_core.models.networks import Network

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

    def pattern_of(self, rgb: Rgb, mask: Mask) -> Grey | Rgb:
        """A pattern has one channel and a photo has three; both are black off the body."""
        return rgb * mask[..., None] if self.pattern == PHOTO else PATTERNS[self.pattern](rgb, mask)


def require(holds: bool, rule: str) -> None:
    if not holds:
        raise ResightError(f"These settings cannot be used: {rule}.")


class Trainable(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]  # one sentence for a biologist: what it does and which animals it suits
    presets: ClassVar[Mapping[str, Recipe]]  # `default` first
    measure: ClassVar[str] = "mAP"  # what its validation score is
    rival: ClassVar[str] = "the model before"  # what it must beat to be used
    profiles: ClassVar[tuple[str, ...]] = ()  # the only ones that it serves; empty for all

    @classmethod
    def serves(cls, settings: Settings) -> bool:
        return not cls.profiles or settings.profile in cls.profiles

    @classmethod
    @abstractmethod
    def build(cls, recipe: Any) -> "Network":
        """The untrained network."""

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
