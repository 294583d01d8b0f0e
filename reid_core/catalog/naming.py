"""Changes to individuals. A former name is a row that points at who goes by it now, so it stays findable."""

from reid_core.catalog import queries
from reid_core.catalog.record import Action
from reid_core.errors import Conflict, ResightError
from reid_core.names import name_key, tidy_name


def individual_for(action: Action, name: str) -> int:
    """The individual with this present or former name, made if there is none."""
    if known := queries.known_individual(action.record, name):
        return known
    sql = "SELECT id FROM individuals WHERE key = ? AND now IS NULL AND NOT deleted"
    if without_photos := action.record.value(sql, name_key(name)):
        return int(without_photos)
    _free(action, name)
    return action.insert("individuals", name=tidy_name(name), key=name_key(name))


def existing(action: Action, name: str) -> int:
    if known := queries.known_individual(action.record, name):
        return known
    raise ResightError(
        f"There is no individual called {tidy_name(name)}. Add it as a new one if that is what you mean."
    )


def current(action: Action, name: str) -> int:
    """For changing an individual itself. Its name may have been merged into another since the person saw it."""
    individual_id = existing(action, name)
    present, key = action.record.rows("SELECT name, key FROM individuals WHERE id = ?", individual_id)[0]
    if key != name_key(name):
        raise Conflict(f"{tidy_name(name)} has been renamed or merged, and is now {present}. Nothing was changed.")
    return individual_id


def require(action: Action, name: str, new: bool) -> None:
    """So that a mistyped name makes no individual, and a new one joins no other."""
    if not new:
        existing(action, name)
    elif queries.known_individual(action.record, name):
        raise ResightError(f"The name {tidy_name(name)} is taken. Choose another, or pick that individual.")
    else:
        _free(action, name)  # a new individual owes nothing to a deleted namesake


def rename(action: Action, individual_id: int, name: str) -> None:
    old_name, old_key = action.record.rows("SELECT name, key FROM individuals WHERE id = ?", individual_id)[0]
    if name_key(name) == old_key:
        action.update("individuals", individual_id, name=tidy_name(name))
        return
    if action.record.value(
        "SELECT 1 FROM live_animals JOIN individuals i ON i.id = individual_id WHERE i.key = ?", name_key(name)
    ):
        raise ResightError(f"The name {tidy_name(name)} is taken. If the two are one animal, merge them.")
    _free(action, name)
    action.update("individuals", individual_id, name=tidy_name(name), key=name_key(name))
    action.insert("individuals", name=old_name, key=old_key, now=individual_id)


def merge(action: Action, source_id: int, target_id: int) -> None:
    record = action.record
    if source_id == target_id:
        raise ResightError("These are the same individual already.")
    for (animal_id,) in record.rows("SELECT id FROM live_animals WHERE individual_id = ?", source_id):
        action.update("animals", animal_id, individual_id=target_id)
    for (former,) in record.rows("SELECT id FROM individuals WHERE ? IN (id, now) AND NOT deleted", source_id):
        action.update("individuals", former, now=target_id)
    sexes = [record.value("SELECT sex FROM individuals WHERE id = ?", each) for each in (target_id, source_id)]
    action.update("individuals", target_id, sex=sexes[0] or sexes[1])


def _free(action: Action, name: str) -> None:
    """Takes a name from the former name, or the individual without photos, that holds it."""
    holder = action.record.value("SELECT id FROM individuals WHERE key = ? AND NOT deleted", name_key(name))
    for (row_id,) in action.record.rows("SELECT id FROM individuals WHERE ? IN (id, now) AND NOT deleted", holder):
        action.update("individuals", row_id, deleted=1)
