"""One row of text for each animal: what the CSV and Excel sheets hold, and what training sets carry along."""

from annotations.formats.locations import is_location_column
from annotations.formats.selection import Selection
from reid_core.catalog.edits import GRADES
from reid_core.catalog.queries import Animal

LABELS = ("file", "individual", "side", "encounter", "date", "species", "sex", "place", "notes")
BOX = ("box_x", "box_y", "box_width", "box_height")
POSITION = ("latitude", "longitude")
_OWN_COLUMNS = frozenset((*LABELS, *BOX))
_NEVER_COORDINATES = frozenset(("file", "individual", "date", *BOX, *POSITION))


def animal_table(selection: Selection, rows: list[dict[str, str]] | None = None) -> list[list[str]]:
    """Headings first. Grades have columns only where some animal is graded."""
    if rows is None:
        rows = [animal_row(selection, animal) for animal in selection.animals]
    choices, used = selection.choices, dict.fromkeys(column for row in rows for column in row)
    labels = [label for label in LABELS if label != "place" or choices.keeps_typed_locations]
    own = [*labels, *BOX, *(POSITION if choices.gives_coordinates else ()), *(each for each in GRADES if each in used)]
    columns = list(dict.fromkeys([*own, *used]))
    return [columns, *([row.get(column, "") for column in columns] for row in rows)]


def animal_row(selection: Selection, animal: Animal) -> dict[str, str]:
    keeps_typed = selection.choices.keeps_typed_locations
    row = {label: getattr(animal, label) or "" for label in LABELS if keeps_typed or label != "place"}
    row |= zip(BOX, map(str, animal.box), strict=True)
    row |= {name: str(grade) for name in GRADES if (grade := getattr(animal, name))}
    if position := selection.position(animal):
        row |= zip(POSITION, map(degrees, position), strict=True)
    for heading, cell in animal.extra.items():
        column = heading.lower() if heading.lower() in _OWN_COLUMNS else heading
        if keeps_typed or column in BOX or not is_location_column(heading):
            while cell and row.get(column) not in (None, "", cell):  # the record says otherwise: keep both
                column += " (imported)"
            row[column] = cell or row.get(column, "")
    return {column: cell if column in _NEVER_COORDINATES else selection.text(cell) for column, cell in row.items()}


def degrees(value: float) -> str:
    """Never in scientific notation."""
    return f"{value:.7f}".rstrip("0").removesuffix(".")
