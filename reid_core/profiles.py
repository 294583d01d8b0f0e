"""A profile says which pattern suits a kind of animal, and how far to trust each method until a catalog shows more."""

from dataclasses import dataclass

from reid_core.errors import ResightError
from reid_core.models.hub import EMBEDDER


@dataclass(frozen=True)
class Profile:
    pattern: str
    suits: str
    pattern_trust: float = 1.0  # scales the default weight of methods that read the coat


PROFILES = {
    "general": Profile("ridges", "Any animal. Picks its pattern once it has resightings to learn from."),
    "stripes": Profile("stripes", "Bold stripes: zebra, tiger."),
    "patches": Profile("patches", "Outlined patches: giraffe."),
    "lines": Profile("lines", "Thin pale lines and rings: ringed seal."),
    "spots": Profile("spots", "Dark spots: harbour seal, cheetah."),
    "fin": Profile("ridges", "Dorsal fins, by their look and scars.", 0.5),
    "face": Profile("ridges", "Faces: chimpanzee, gorilla.", 0.1),
}


@dataclass(frozen=True)
class Settings:
    """All that decides how an animal is described and matched."""

    profile: str = "general"
    model: str = EMBEDDER  # a Hugging Face name or a folder
    chosen_pattern: str | None = None  # set by a fit, never by a person

    def __post_init__(self) -> None:
        if self.profile not in PROFILES:
            raise ResightError(f"There is no profile {self.profile!r}. Choose one of: {', '.join(PROFILES)}.")

    @property
    def pattern(self) -> str:
        return self.chosen_pattern or PROFILES[self.profile].pattern
