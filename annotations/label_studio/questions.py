"""Changes from Label Studio that wait for a person's choice. Both versions are kept until then."""

import difflib
import json
from dataclasses import dataclass, replace

from annotations.label_studio import changes, ledger
from annotations.label_studio.changes import Field
from annotations.label_studio.drawn import Drawn, from_json, to_json
from reid_core.catalog import edits, naming, queries
from reid_core.catalog.history import settle
from reid_core.catalog.masks import load_mask
from reid_core.catalog.queries import Animal, StoredPhoto
from reid_core.catalog.record import Action, Record
from reid_core.errors import Conflict
from reid_core.names import name_key

NEAR_NAMES = 4


@dataclass(frozen=True)
class Question:
    id: int
    photo: StoredPhoto
    annotation: str
    annotator: str
    field: Field
    theirs: Drawn  # for existence, the region that they deleted
    ours: Animal | None  # None if the catalog has deleted it
    unknown_name: bool  # theirs is no individual's


def count(record: Record) -> int:
    return int(record.value("SELECT count(*) FROM label_studio_questions"))


def open_questions(record: Record, limit: int = -1) -> list[Question]:
    found = []
    for row in record.rows("SELECT * FROM label_studio_questions ORDER BY id LIMIT ?", limit):
        (theirs,), field = from_json(row["theirs"]), Field(row["field"])
        photo = ledger.photo_even_if_deleted(record, row["photo_id"])
        ours = next(iter(queries.animals(record, "id = ?", theirs.animal_id)), None)
        unknown = field == Field.INDIVIDUAL and _is_unknown(record, theirs.individual)
        found.append(Question(row["id"], photo, row["annotation"], row["annotator"], field, theirs, ours, unknown))
    return found


def near_names(record: Record, name: str) -> list[str]:
    """Present names, of the individuals whose present or former name is most like `name`."""
    names = {
        name_key(each): individual.name
        for individual in queries.individuals(record)
        for each in (*individual.former_names, individual.name)
    }
    near = difflib.get_close_matches(name_key(name), names, NEAR_NAMES, cutoff=0.5)
    return list(dict.fromkeys(names[key] for key in near))


def keep_ours(record: Record, question: Question) -> None:
    with record.transaction():
        _close(record, question)


def take_theirs(record: Record, question: Question, author: str, name: str | None = None, new: bool = False) -> None:
    """Brings the animal back if it was deleted. An unknown name needs `new`, or a known `name` in its place."""
    theirs = replace(question.theirs, individual=name or question.theirs.individual)
    change = "deletion" if question.field == Field.EXISTENCE else question.field
    with record.action(f"Took {question.annotator}'s {change} in {question.photo.file}", author) as action:
        _close(record, question)
        if question.ours:
            edits.require_unchanged(action, question.ours)
        if question.field == Field.INDIVIDUAL and theirs.individual:
            naming.require(action, theirs.individual, new)
        if question.ours is None and question.field != Field.EXISTENCE:
            theirs = _bring_back(action, question, theirs)
        changes.apply(action, theirs, question.field)


def ask(
    record: Record, photo_id: int, annotation: str, annotator: str, field: Field, base: Drawn, theirs: Drawn
) -> None:
    record.rows(
        """INSERT INTO label_studio_questions (photo_id, annotation, annotator, field, base, theirs)
        VALUES (?, ?, ?, ?, ?, ?)""",
        *(photo_id, annotation, annotator, field.value, to_json([base]), to_json([theirs])),
    )


def withdraw(record: Record, annotation: str, region: Drawn, field: Field) -> Drawn | None:
    """For when the annotator changes the field again. Gives the base that the question was about."""
    base = record.value(
        """DELETE FROM label_studio_questions WHERE annotation = ? AND field = ?
        AND coalesce(json_extract(theirs, '$[0].animal_id'), json_extract(theirs, '$[0].id')) = ? RETURNING base""",
        *(annotation, field.value, region.animal_id or region.id),
    )
    return from_json(base)[0] if base else None


def is_asked(record: Record, annotation: str) -> bool:
    return bool(record.value("SELECT 1 FROM label_studio_questions WHERE annotation = ?", annotation))


def close_settled(record: Record) -> None:
    """Those where the catalog has come to say the same as the annotator."""
    for row in record.rows("SELECT id, photo_id, field, theirs FROM label_studio_questions"):
        theirs, field = Drawn(**json.loads(row["theirs"])[0]), Field(row["field"])  # its mask stays undecoded
        if changes.agrees(record, theirs, field):
            with record.transaction():
                record.rows("DELETE FROM label_studio_questions WHERE id = ?", row["id"])
                ledger.send_again(record, row["photo_id"])


def _is_unknown(record: Record, name: str | None) -> bool:
    return name is not None and changes.present_name(record, name) is None


def _close(record: Record, question: Question) -> None:
    if not record.value("DELETE FROM label_studio_questions WHERE id = ? RETURNING id", question.id):
        raise Conflict("This has been answered already, or the annotator has changed it since.")
    ledger.send_again(record, question.photo.id)


def _bring_back(action: Action, question: Question, theirs: Drawn) -> Drawn:
    record, photo = action.record, question.photo
    action.update("photos", photo.id, deleted=0)
    if theirs.animal_id is None:  # drawn on a photo that the catalog had deleted
        assert theirs.mask_id is not None
        theirs = replace(theirs, animal_id=edits.add_missed_animal(action, photo.id, load_mask(record, theirs.mask_id)))
        if theirs.side:
            changes.apply(action, theirs, Field.SIDE)
        if _is_unknown(record, theirs.individual):
            unnamed = replace(theirs, individual=None)
            ask(record, photo.id, question.annotation, question.annotator, Field.INDIVIDUAL, unnamed, theirs)
        elif theirs.individual:
            changes.apply(action, theirs, Field.INDIVIDUAL)
        return theirs
    action.update("animals", theirs.animal_id, deleted=0)
    settle(action)
    return theirs
