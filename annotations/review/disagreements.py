"""A second opinion that differs from the first, and the answers to it."""

from dataclasses import dataclass

from annotations.review.judgements import judge
from annotations.review.second_review import DIFFERS, encounter_of
from reid_core.catalog import edits, queries
from reid_core.catalog.api import Catalog, author_or_login
from reid_core.catalog.queries import Animal
from reid_core.catalog.record import Record
from reid_core.errors import ResightError

KEEP, MOVE, MERGE, NEW = "keep", "move", "merge", "new"


@dataclass(frozen=True)
class Disagreement:
    id: int
    decider: str
    reviewer: str
    encounter: list[Animal]  # the one that was shown first
    match: Animal | None  # None if the reviewer took it for none of those shown
    others: list[Animal]  # under the first name and outside the encounter, those of the same side first

    @property
    def answers(self) -> dict[str, str]:
        """Those that apply, each in words."""
        name = self.encounter[0].individual
        if self.match:
            rival = self.match.individual
            return {KEEP: f"It is {name}", MOVE: f"It is {rival}", MERGE: f"Merge {name} into {rival}"}
        return {KEEP: f"It is {name}"} | ({NEW: "It is a new individual"} if self.others else {})


def open_disagreements(record: Record) -> list[int]:
    """Their ids. One is settled, too, once the encounter has another name or the two individuals are merged."""
    rows = record.rows(
        """SELECT opinions.id FROM second_opinions opinions JOIN live_animals shown ON shown.id = animal_id
        JOIN individuals named ON named.id = named_id LEFT JOIN animals matched ON matched.id = match_id
        WHERE NOT opinions.deleted AND verdict = ? AND NOT settled
            AND shown.individual_id = coalesce(named.now, named.id)
            AND matched.individual_id IS NOT shown.individual_id ORDER BY opinions.id""",
        DIFFERS,
    )
    return [each for (each,) in rows]


def disagreement(catalog: Catalog, opinion_id: int) -> Disagreement:
    record = catalog.record
    sql = "SELECT decider, reviewer, animal_id, match_id FROM second_opinions WHERE id = ?"
    decider, reviewer, animal_id, match_id = record.rows(sql, opinion_id)[0]
    shown = queries.animal(record, animal_id)
    encounter = sorted(encounter_of(record, shown), key=lambda each: each.id != animal_id)
    matches = queries.animals(record, "id = ? AND individual_id IS NOT NULL", match_id)
    named = catalog.animals(shown.individual)
    others = sorted((each for each in named if each not in encounter), key=lambda each: each.side != shown.side)
    return Disagreement(opinion_id, decider, reviewer, encounter, next(iter(matches), None), others)


def settle(catalog: Catalog, case: Disagreement, answer: str, author: str | None = None) -> None:
    """One action in the history, for the whole encounter."""
    if answer not in case.answers:
        raise ResightError(f"{answer!r} is no answer to disagreement {case.id}. Choose: {', '.join(case.answers)}.")
    name, fix = case.encounter[0].individual or "", catalog.correct(author)
    rival = (case.match and case.match.individual) or ""
    if answer == MOVE:
        fix.move(case.encounter, rival)
    elif answer == MERGE:
        fix.merge(name, rival)
    elif answer == NEW:
        fix.split(case.encounter, queries.next_name(catalog.record))
    else:
        _keep_first_answer(catalog.record, case, author_or_login(author))


def _keep_first_answer(record: Record, case: Disagreement, author: str) -> None:
    animal = case.encounter[0]
    with record.action(f"Kept the name {animal.individual} in {animal.file} after a second opinion", author) as action:
        edits.require_unchanged(action, animal)
        action.update("second_opinions", case.id, settled=1)
        if case.match:
            judge(action, animal.id, case.match.id)
