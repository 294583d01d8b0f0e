"""The classes of a training set."""

from annotations.formats.choices import INDIVIDUALS
from annotations.formats.leaving_photos import keep_with_photos
from annotations.formats.selection import Selection
from reid_core.names import natural_order


def keep_classified(selection: Selection) -> tuple[list[str], dict[int, int]]:
    """The classes' names, and each animal's place among them by its id."""
    by_individual = selection.choices.classes == INDIVIDUALS
    if by_individual:
        selection.keep_named()
    keep_with_photos(selection)
    selection.require_any()
    otherwise = selection.choices.species or "animal"
    labels = {each.id: (each.individual if by_individual else each.species) or otherwise for each in selection.animals}
    names = sorted(set(labels.values()), key=lambda name: (natural_order(name), name))
    numbers = {name: number for number, name in enumerate(names)}
    return names, {animal_id: numbers[label] for animal_id, label in labels.items()}
