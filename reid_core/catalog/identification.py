"""What a search gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from reid_core.catalog.name_hints import Hint
from reid_core.catalog.queries import Animal
from reid_core.catalog.searcher import Snapshot
from reid_core.errors import BadFile
from reid_core.geometry import Box
from reid_core.matching.matcher import Ranking, pooled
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
    side: str | None = None  # a suggestion
    gallery: Snapshot | None = field(default=None, repr=False)
    hints: list[Hint] | None = None  # None unless the catalog has a YOLO with names that is not stale

    @property
    def box(self) -> Box:
        return self.chip.region.box

    def ranked(self, top: int, scores: Mapping[int, float] | None = None) -> "FoundAnimal":
        """With its candidates, by its own scores for each individual or by those given."""
        if not self.ranking or not self.gallery:
            return self
        rows = {int(self.ranking.view.individuals[row]): int(row) for row in self.ranking.best_rows()}
        scores = {each: score for each, score in (scores or self.ranking.by_individual()).items() if each in rows}
        individuals, values = list(scores), np.array(list(scores.values()))
        calibration = self.ranking.calibration if scores else None
        probabilities, p_new = calibration.probabilities(values) if calibration else (None, None)
        candidates = []
        for at in (-values).argsort(kind="stable")[:top]:
            if animal := self.gallery.animals[row := rows[individuals[at]]]:
                probability = None if probabilities is None else float(probabilities[at])
                candidates.append(Candidate(animal.individual or "", float(values[at]), animal, row, probability))
        return replace(self, candidates=candidates, p_new=p_new)

    def summary(self) -> dict[str, object]:
        hints = {} if self.hints is None else {"hints": [hint._asdict() for hint in self.hints]}
        return animal_summary(self.box, self.p_new, self.candidates) | hints


@dataclass(frozen=True, eq=False)
class Identification:
    photo: Photo
    animals: list[FoundAnimal]  # the most prominent first

    def summary(self) -> dict[str, object]:
        return {"file": self.photo.name, "error": None, "animals": [animal.summary() for animal in self.animals]}


Result = TypeVar("Result", bound=Identification | BadFile)


def as_one_encounter(photos: Sequence[Result], top: int) -> list[Result]:
    """Takes each photo's most prominent animal for the same one. They share one ranking, each with its own evidence."""
    firsts = [animal for each in photos if isinstance(each, Identification) for animal in each.animals[:1]]
    scores = pooled([animal.ranking.by_individual() for animal in firsts if animal.ranking])

    def shared(photo: Any) -> Any:
        return replace(photo, animals=[each.ranked(top, scores) for each in photo.animals[:1]] + photo.animals[1:])

    return [each if isinstance(each, BadFile) else shared(each) for each in photos]


def animal_summary(box: Box, p_new: float | None, candidates: Sequence[Candidate]) -> dict[str, object]:
    listed = [
        {"individual": each.individual, "score": _rounded(each.score), "probability": _rounded(each.probability)}
        for each in candidates
    ]
    return {"box": [int(side) for side in box], "p_new": _rounded(p_new), "candidates": listed}


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
