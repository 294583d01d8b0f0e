"""Records who a person says that a found animal is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from reid_core.catalog import edits, naming, queries
from reid_core.catalog.identification import Identification
from reid_core.catalog.masks import mask_key
from reid_core.catalog.record import Action
from reid_core.catalog.store import Store
from reid_core.errors import Conflict
from reid_core.names import tidy_name


def decide(
    store: Store,
    identification: Identification,
    number: int,
    individual: str | None,
    author: str,
    new: bool,
    same_animal: Sequence[Identification],
    labels: Mapping[str, str | None],
    clip: str | None = None,
) -> Identification:
    """Adding the photos and naming them are two actions, so that undoing the name leaves the photos.

    `clip` is the encounter of photos that are frames of one track. A new decision on those renames them all.
    """
    record, first = store.record, identification.photo
    others = {
        each.photo.digest: (each, 0) for each in same_animal if each.animals and each.photo.digest != first.digest
    }
    asked = [(identification, number), *others.values()]
    what = first.name + (f" and {len(others)} more" if others else "")
    verdict = (
        f"{'New individual' if new else 'Confirmed'} {tidy_name(individual)}" if individual else "Could not tell who is"
    )
    for each, _ in asked:
        store.originals.keep(each.photo)
    with record.transaction():
        with record.action(f"Added {what}", author) as action:
            if individual is not None:  # before labels that waited with the photo can take the name
                naming.require(action, individual, new)
            ids = [_recorded(action, each, at) for each, at in asked]
        with record.action(f"{verdict} in {what}", author) as action:
            chosen = [queries.animal(record, each[at]) for each, (_, at) in zip(ids, asked, strict=True)]
            encounter = next(
                (animal.encounter for animal in chosen if animal.encounter),
                clip or edits.encounter_called_after(first.name, first.digest),
            )
            wanted = queries.individual_called(record, individual) if individual else None
            for animal in chosen:
                named_otherwise = animal.individual_id not in (None, wanted) and not animal.flag
                if animal is not chosen[0] and named_otherwise and not clip:
                    raise Conflict(
                        f"{animal.file} is already named {animal.individual}. Decide on each photo by itself."
                    )
                joined = {"encounter": animal.encounter or encounter} if others or clip else {}
                own = labels if animal is chosen[0] else {}
                edits.set_labels(action, animal.id, {**joined, **own, "individual": individual})
                action.update("animals", animal.id, unsure=int(individual is None))
        animals = [
            each if each.recorded and at != number else replace(each, recorded=queries.animal(record, ids[0][at]))
            for at, each in enumerate(identification.animals)
        ]
    return Identification(first, animals)


def _recorded(action: Action, identification: Identification, number: int) -> list[int]:
    """The ids of the photo's animals, added if need be. Animal `number` must be as its decider saw it."""
    held = queries.animals(action.record, "digest = ?", identification.photo.digest)
    if held and not any(each.recorded for each in identification.animals):  # someone sent the same photo meanwhile
        keys = {mask_key(identification.photo.digest, each.chip.region) for each in identification.animals}
        asked = mask_key(identification.photo.digest, identification.animals[number].chip.region)
        for animal in held:
            if animal.key not in keys or (animal.key == asked and (animal.individual or animal.unsure)):
                raise edits.conflict_over(action, animal.id)
    photo_id = edits.add_photo(action, identification.photo)
    ids = [
        each.recorded.id if each.recorded else edits.add_animal(action, photo_id, each.chip.region)
        for each in identification.animals
    ]
    if seen := identification.animals[number].recorded:
        edits.require_unchanged(action, seen)
    return ids
