"""What a search gives back."""

from dataclasses import dataclass, field

from reid_core.catalog.queries import Animal
from reid_core.geometry import Box
from reid_core.matching.matcher import Ranking
from reid_core.media.photo import Photo
from reid_core.segmentation.chip import Chip


@dataclass(frozen=True)
class Candidate:
    individual: str
    score: float  # orders the candidates of one search; not a probability
    animal: Animal  # the individual's photo that matched best
    row: int = field(repr=False)
    probability: float | None = None  # None while uncalibrated


@dataclass(frozen=True, eq=False)
class FoundAnimal:
    chip: Chip
    candidates: list[Candidate]  # best first, one for each individual
    ranking: Ranking | None = field(repr=False)
    recorded: Animal | None = None  # set once the catalog holds this animal
    p_new: float | None = None  # None while uncalibrated

    @property
    def box(self) -> Box:
        return self.chip.region.box

    def summary(self) -> dict[str, object]:
        candidates = [
            {"individual": each.individual, "score": round(each.score, 4), "probability": each.probability}
            for each in self.candidates
        ]
        return {"box": [int(side) for side in self.box], "p_new": self.p_new, "candidates": candidates}


@dataclass(frozen=True, eq=False)
class Identification:
    photo: Photo
    animals: list[FoundAnimal]  # the most prominent first

    def summary(self) -> dict[str, object]:
        return {"file": self.photo.name, "error": None, "animals": [animal.summary() for animal in self.animals]}
