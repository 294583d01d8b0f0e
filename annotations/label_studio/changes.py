"""One field of one animal: whether the record agrees with a region, and making it agree."""

from enum import StrEnum

from annotations.label_studio.drawn import Drawn, shown_side
from reid_core.catalog import edits, queries
from reid_core.catalog.masks import load_mask
from reid_core.catalog.record import Action, Record
from reid_core.names import name_key


class Field(StrEnum):
    MASK = "mask"
    INDIVIDUAL = "individual"
    SIDE = "side"
    EXISTENCE = "existence"


VALUES = (Field.MASK, Field.INDIVIDUAL, Field.SIDE)


def is_live(record: Record, animal_id: int | None) -> bool:
    return bool(record.value("SELECT 1 FROM live_animals WHERE id = ?", animal_id))


def same(one: Drawn, other: Drawn, field: Field) -> bool:
    if field == Field.MASK:
        return one.mask_id == other.mask_id
    if field == Field.SIDE:
        return one.side == other.side
    return (one.individual and name_key(one.individual)) == (other.individual and name_key(other.individual))


def agrees(record: Record, region: Drawn, field: Field) -> bool:
    """A former name agrees with the present one. For existence, `region` is one that an annotator deleted."""
    if region.animal_id is None:
        return False
    if field == Field.EXISTENCE:
        return not is_live(record, region.animal_id)
    sql = "SELECT mask_id, individual_id, side FROM animals WHERE id = ?"
    mask_id, individual_id, side = record.rows(sql, region.animal_id)[0]
    if field == Field.MASK:
        return bool(mask_id == region.mask_id)
    if field == Field.SIDE:
        return shown_side(side) == region.side
    if region.individual is None or individual_id is None:
        return region.individual is None and individual_id is None
    return bool(queries.individual_called(record, region.individual) == individual_id)


def present_name(record: Record, name: str | None) -> str | None:
    """Of the individual with this present or former name, if there is one."""
    individual_id = queries.known_individual(record, name) if name else None
    found: str | None = record.value("SELECT name FROM individuals WHERE id = ?", individual_id)
    return found


def apply(action: Action, region: Drawn, field: Field) -> None:
    """Makes the individual if its name is new, so callers check the name first."""
    assert region.animal_id is not None and region.mask_id is not None
    if field == Field.EXISTENCE:
        action.update("animals", region.animal_id, deleted=1)
    elif field == Field.MASK:
        edits.set_mask(action, region.animal_id, load_mask(action.record, region.mask_id))
    else:
        edits.set_labels(action, region.animal_id, {field.value: getattr(region, field)})
