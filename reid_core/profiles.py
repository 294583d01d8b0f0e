"""A profile says which pattern suits a kind of animal, and how far to trust each method until a catalog shows more."""

from collections.abc import Container
from dataclasses import dataclass, replace

from reid_core.errors import ResightError
from reid_core.models.hub import EMBEDDER
from reid_core.models.trained import TrainedModel


@dataclass(frozen=True)
class Profile:
    pattern: str
    suits: str
    pattern_trust: float = 1.0  # scales the default weight of methods that read the coat


SAM, MASK_RCNN = "sam", "mask-rcnn"
EXTENTS = PART, BODY = "part", "body"
THRESHOLDS = 0.05, 0.95
FIN = "fin"
PROFILES = {
    "general": Profile("ridges", "Any animal. Picks its pattern once it has resightings to learn from."),
    "stripes": Profile("stripes", "Bold stripes: zebra, tiger."),
    "patches": Profile("patches", "Outlined patches: giraffe."),
    "lines": Profile("lines", "Thin pale lines and rings: ringed seal."),
    "spots": Profile("spots", "Dark spots: harbour seal, cheetah."),
    FIN: Profile("ridges", "Dorsal fins, by the notches of their trailing edge: dolphin, shark.", 0.25),
    "face": Profile("ridges", "Faces: chimpanzee, gorilla.", 0.1),
}


@dataclass(frozen=True)
class Settings:
    """All that decides how an animal is described and matched."""

    profile: str = "general"
    model: str = EMBEDDER  # a Hugging Face name or a folder
    chosen_pattern: str | None = None  # set by a fit, never by a person
    segmenter: str = SAM  # or `mask-rcnn`, or a file of Mask R-CNN weights
    trained: tuple[TrainedModel, ...] = ()  # those in use, by name
    threshold: float = 0.5  # how sure any detector must be
    extent: str = PART  # what is cut out where a taught detector finds a part, such as a fin

    def __post_init__(self) -> None:
        if self.profile not in PROFILES:
            raise ResightError(f"There is no profile {self.profile!r}. Choose one of: {', '.join(PROFILES)}.")
        if not THRESHOLDS[0] <= self.threshold <= THRESHOLDS[1]:
            raise ResightError(f"The threshold is {THRESHOLDS[0]} to {THRESHOLDS[1]}, not {self.threshold}.")
        if self.extent not in EXTENTS:
            raise ResightError(f"The extent is {PART} or {BODY}, not {self.extent!r}.")

    @property
    def pattern(self) -> str:
        return self.chosen_pattern or PROFILES[self.profile].pattern

    @property
    def pattern_shown(self) -> str:
        return "trailing edge" if self.profile == FIN else self.pattern

    def in_words(self) -> str:
        words = f"the profile {self.profile}, the model {self.model} and the segmenter {self.segmenter}"
        usual = (self.threshold, self.extent) == (Settings.threshold, Settings.extent)
        return words if usual else f"{words}, with the threshold {self.threshold:g} and the extent {self.extent}"

    def has_model(self, name: str) -> bool:
        return self.model_called(name) is not None

    def model_called(self, name: str) -> TrainedModel | None:
        return next((model for model in self.trained if model.name == name), None)

    def with_model(self, name: str, model: TrainedModel | None) -> "Settings":
        models = [each for each in self.trained if each.name != name] + ([model] if model else [])
        return replace(self, trained=tuple(sorted(models, key=lambda each: each.name)))

    def seen(self, names: Container[str]) -> frozenset[str]:
        """Digests of the photos that any of these models has learned from."""
        return frozenset().union(*(model.seen() for model in self.trained if model.name in names))
