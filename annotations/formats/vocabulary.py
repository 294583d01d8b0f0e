"""Species and sex in the words that the data standards expect."""

from annotations.formats.selection import Selection
from reid_core.catalog.queries import Animal
from reid_core.errors import ResightError
from reid_core.sources.cells import SEXES, keyword
from reid_core.wording import counted


def species_names(selection: Selection, format_title: str) -> dict[str | None, str]:
    """By the recorded label. The chosen species fills blanks, and replaces the label in a catalog that has only one."""
    chosen = " ".join((selection.choices.species or "").split())
    labels = {animal.species for animal in selection.animals}
    if None in labels and not chosen:
        lacking = counted(sum(not animal.species for animal in selection.animals), "animal")
        raise ResightError(
            f"{format_title} needs a species, and none is recorded for {lacking}."
            ' Give its scientific name, as in --species "Equus quagga".'
        )
    only_one = len({animal.species.casefold() for animal in selection.recorded if animal.species}) <= 1
    names = {label: chosen if chosen and (only_one or not label) else label or "" for label in labels}
    if common := sorted({name for name in names.values() if not name[:1].isupper()}):
        selection.notes.append(
            f"{format_title} expects scientific names, and these seem not to be: {', '.join(common)}."
        )
    return names


def standard_sex(animal: Animal) -> str:
    """`female`, `male` or empty."""
    return SEXES.get(keyword(animal.sex or "").strip(), "")
