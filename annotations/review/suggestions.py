"""An encounter's candidates, from its kept searches and the names as they are now."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from annotations.review.encounters import Encounter
from annotations.review.judgements import Verdict, judged_against
from annotations.review.searches import Search
from reid_core.catalog.record import Record
from reid_core.matching.matcher import pooled

MOST_CANDIDATES = 20


@dataclass(frozen=True)
class Suggestion:
    individual_id: int
    individual: str
    rank: int  # from 1; those that were turned down keep their places
    probability: float | None  # None while uncalibrated
    matches: tuple[tuple[int, int], ...]  # each searched animal with the individual's most like it, the best first

    @property
    def photo(self) -> int:
        """The id of the individual's animal that matched best."""
        return self.matches[0][1]


def suggestions(
    record: Record, encounter: Encounter, searches: Sequence[Search], supposing: Mapping[int, tuple[int, str]]
) -> list[Suggestion]:
    """Best first, without those turned down. `supposing` gives unnamed animals an individual's id and name."""
    found = {animal_id for search in searches for animal_id in search.found["animal"].tolist()}
    rows = record.rows(
        """SELECT id, individual_id, individual FROM live_animals
        WHERE id IN (SELECT value FROM json_each(?)) AND individual_id IS NOT NULL""",
        json.dumps(list(found)),
    )
    owners = {animal_id: (individual_id, name) for animal_id, individual_id, name in rows} | dict(supposing)
    own = {animal.key: animal.id for animal in encounter.animals}
    best: dict[int, dict[int, tuple[float, int]]] = defaultdict(dict)  # by searched animal and individual
    for search in searches:
        for score, animal_id in search.found.tolist():
            if animal_id in owners:
                of_one, (individual_id, _) = best[own[search.key]], owners[animal_id]
                of_one[individual_id] = max(of_one.get(individual_id, (-np.inf, 0)), (score, animal_id))
    if not (individuals := set().union(*best.values()) - individuals_beside(record, encounter.ids)):
        return []
    # An individual that one photo's search did not keep scored no more than the last that it did.
    lasts = {animal_id: min(each.values()) for animal_id, each in best.items()}
    scores = pooled([{one: each.get(one, lasts[at])[0] for one in individuals} for at, each in best.items()])
    ranked = sorted(scores, key=lambda each: (-scores[each], each))
    calibration = next((each.calibration for each in searches if each.calibration), None)
    chances = calibration.probabilities(np.array([scores[each] for each in ranked]))[0] if calibration else None
    names, listed = dict(owners.values()), []
    for at, one in enumerate(ranked[:MOST_CANDIDATES]):
        matches = sorted(((each[one], animal_id) for animal_id, each in best.items() if one in each), reverse=True)
        pairs = tuple((animal_id, other) for (_, other), animal_id in matches)
        listed.append(Suggestion(one, names[one], at + 1, None if chances is None else float(chances[at]), pairs))
    return _not_turned_down(record, encounter, listed)


def individuals_beside(record: Record, animal_ids: Sequence[int]) -> set[int]:
    """Those in the same photos, who cannot also be these animals."""
    rows = record.rows(
        """SELECT individual_id FROM animals WHERE NOT deleted AND individual_id IS NOT NULL AND photo_id IN
        (SELECT photo_id FROM animals WHERE id IN (SELECT value FROM json_each(?)))""",
        json.dumps(animal_ids),
    )
    return {individual_id for (individual_id,) in rows}


def _not_turned_down(record: Record, encounter: Encounter, listed: Sequence[Suggestion]) -> list[Suggestion]:
    """An encounter that was set aside may meet an individual again that it left in doubt, with another photo."""
    judged = judged_against(record, encounter.ids)
    photos = {each.other_id for each in judged}
    individuals = {
        each.other_individual_id for each in judged if each.verdict == Verdict.DIFFERENT or not encounter.set_aside
    }
    return [each for each in listed if each.individual_id not in individuals and each.photo not in photos]
