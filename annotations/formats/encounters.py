"""Encounters, for the formats that have a row or an identifier for each."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from annotations.formats.selection import Selection, moment
from reid_core.catalog.queries import Animal


@dataclass(frozen=True)
class Encounter:
    event: str  # its label, made fit to stand without the individual; empty if it has none
    animals: list[Animal]  # in order of time


def encounters(selection: Selection) -> list[Encounter]:
    """An animal without a label is its own, and so is one without a name.

    Other tools take all who share a label for one meeting. So a label that began on different days for different
    individuals, such as `1` for everyone's first, gets its day added.
    """
    grouped: dict[object, list[Animal]] = defaultdict(list)
    for animal in selection.animals:
        grouped[
            (animal.encounter, animal.individual_id) if animal.encounter and animal.individual else animal.id
        ].append(animal)
    groups = [sorted(animals, key=_time_order) for animals in grouped.values()]
    first_days = defaultdict(set)
    for first, *_ in groups:
        if first.individual and first.date:
            first_days[first.encounter].add(day_of(first))
    found = []
    for animals in groups:
        label = selection.text((first := animals[0]).encounter)
        is_reused = label and first.date and len(first_days[first.encounter]) > 1
        found.append(Encounter(f"{label} ({day_of(first)})" if is_reused else label, animals))
    return found


def day_of(animal: Animal) -> str:
    return moment(animal).date().isoformat() if animal.date else ""


def distinct(animals: Iterable[Animal], label: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(attrgetter(label), animals))))


def _time_order(animal: Animal) -> tuple[bool, str]:
    return not animal.date, animal.date or ""
