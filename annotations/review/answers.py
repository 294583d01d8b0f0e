"""What a reviewer says of an encounter, written to the record. Each checks before it changes anything."""

from collections.abc import Sequence

from annotations.review.encounters import Encounter
from annotations.review.judgements import judge
from annotations.review.review_queue import Match
from annotations.review.suggestions import individuals_beside
from reid_core.catalog import edits, naming, queries
from reid_core.catalog.queries import Animal
from reid_core.catalog.record import Action, Record
from reid_core.errors import Conflict, ResightError
from reid_core.names import tidy_name

DOUBTED = "A reviewer doubted its likeliest match."


def in_words(encounter: Encounter) -> str:
    others = len(encounter.animals) - 1
    return encounter.animals[0].file + (f" and {others} more" if others else "")


def owner_of(record: Record, animal_id: int) -> str:
    """A candidate is a photo, so an answer follows any merge or rename since it was shown."""
    other = queries.animal(record, animal_id)
    if other.individual is None:
        raise Conflict(f"{other.file} has no name now. Nothing was changed.")
    return other.individual


def require_waiting(action: Action, encounter: Encounter) -> list[Animal]:
    """Its animals as they are now. Refuses if someone else has decided on one, or changed its mask."""
    present = [queries.animal(action.record, seen.id) for seen in encounter.animals]
    for seen, now in zip(encounter.animals, present, strict=True):
        if now.individual_id or now.unidentifiable or now.unsure > seen.unsure or now.key != seen.key:
            raise edits.conflict_over(action, seen.id)
    return present


def name(action: Action, encounter: Encounter, individual: str, new: bool = False) -> None:
    """An animal without a side takes the suggested one."""
    animals, known = require_waiting(action, encounter), queries.known_individual(action.record, individual)
    if known in individuals_beside(action.record, encounter.ids):
        raise Conflict(f"Another animal in {in_words(encounter)} is {tidy_name(individual)}. Nothing was changed.")
    naming.require(action, individual, new)
    for animal in animals:
        side = animal.side or encounter.looks[animal.id].side
        edits.set_labels(action, animal.id, {"individual": individual, "side": side})
    _keep_together(action, animals)


def set_aside(action: Action, encounter: Encounter) -> None:
    """For an animal that someone may yet tell, once the catalog has a better photo of it."""
    animals = require_waiting(action, encounter)
    for animal in animals:
        action.update("animals", animal.id, unsure=1)
    _keep_together(action, animals)


def mark_unidentifiable(action: Action, encounter: Encounter) -> None:
    animals = require_waiting(action, encounter)
    for animal in animals:
        action.update("animals", animal.id, unidentifiable=1, unsure=0)
    _keep_together(action, animals)


def take_out(action: Action, encounter: Encounter, animal_id: int) -> None:
    """It is another animal than the rest, and waits by itself."""
    require_waiting(action, encounter)
    if len(encounter.animals) < 2:
        raise ResightError("This is the encounter's only photo.")
    for other in set(encounter.ids) - {animal_id}:
        judge(action, animal_id, other)


def accept(
    record: Record, matches: Sequence[Match], author: str, doubted: Sequence[Match] = ()
) -> dict[Encounter, str]:
    """As one action. Gives back why any were left as they are. The `doubted` are on no one's sheet again."""
    refused = {}
    with record.action("Accepted a sheet of confident matches", author) as action:
        for encounter, suggestion in matches:
            try:
                name(action, encounter, owner_of(record, suggestion.photo))
            except Conflict as conflict:
                refused[encounter] = f"{in_words(encounter)}: {conflict}"
        for animal in queries.animals_among(record, [one for each in doubted for one in each.encounter.ids]):
            if not animal.individual_id:
                action.update("animals", animal.id, flag=animal.flag or DOUBTED)
    return refused


def _keep_together(action: Action, animals: Sequence[Animal]) -> None:
    first = min(animals, key=lambda animal: animal.id)
    made_up = edits.encounter_called_after(first.file, first.digest)
    label = next((each.encounter for each in animals if each.encounter), made_up)
    for animal in animals if len(animals) > 1 else ():
        action.update("animals", animal.id, encounter=animal.encounter or label)
