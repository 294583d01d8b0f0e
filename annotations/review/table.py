"""The queue as a table, and the decisions that someone wrote into it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from annotations.review import answers, claims
from annotations.review.encounters import Encounter
from annotations.review.judgements import judge
from annotations.review.review_queue import ReviewQueue
from reid_core.catalog import edits, queries
from reid_core.catalog.record import Action
from reid_core.errors import BadFile, Conflict, ResightError
from reid_core.names import name_key, tidy_name
from reid_core.sources.grid import grid_of, heading_key, text_lines, trimmed

DECISIONS = "same, a candidate's number, new, different, unsure or unidentifiable"
_CODE = re.compile(r"E([0-9]{1,12})[0-9+]*/[0-9a-f]{6}")
_SYNONYMS = {"can't tell": "unsure", "can’t tell": "unsure", "yes": "same", "no": "different"}


@dataclass
class Outcome:
    decided: int = 0
    failures: list[BadFile] = field(default_factory=list)


def queue_table(queue: ReviewQueue, encounters: Iterable[Encounter], top: int) -> Iterator[list[str]]:
    """Candidates go by their photos too, as a spreadsheet may turn the name 007 into 7."""
    listed = [f"{heading}_{number}" for number in range(1, top + 1) for heading in ("candidate", "probability")]
    yield [
        *("file", "decision", "individual", *listed, *edits.GRADES, "suggested_quality"),
        *("date", "other_files", "encounter", "looks_like", "candidate_photos"),
    ]
    for encounter in encounters:
        (best, *others), candidates = encounter.animals, queue.candidates(encounter)[:top]
        cells = [
            cell
            for each in candidates
            for cell in (each.individual, "" if each.probability is None else f"{each.probability:.3f}")
        ]
        alike = queue.unnamed_alike(encounter)
        yield [
            *(best.file, "", "", *cells, *[""] * (len(listed) - len(cells)), "", ""),
            *(str(encounter.looks[best.id].quality.grade), best.date or "", " | ".join(each.file for each in others)),
            *(encounter.code, alike.code if alike else "", " ".join(f"A{each.photo}" for each in candidates)),
        ]


def filled_rows(data: bytes, table: str, needed: tuple[str, str], made_by: str) -> dict[int, dict[str, str]]:
    """By line, however a spreadsheet saved them."""
    grid = grid_of(text_lines(data, table, lambda cells: (len(set(needed) & set(map(heading_key, cells))),)), table)
    if not set(needed) <= set(headings := list(map(heading_key, grid.headings))):
        raise ResightError(f'{table} lacks the column "{needed[0]}" or "{needed[1]}". Start from `{made_by}`.')
    return {line: dict(zip(headings, map(trimmed, cells), strict=True)) for line, cells in grid.lines.items()}


def decided_rows(data: bytes, table: str) -> dict[int, dict[str, str]]:
    rows = filled_rows(data, table, ("decision", "encounter"), "resight review list")
    return {line: row for line, row in rows.items() if row["decision"] or row.get("individual")}


def decide_from(queue: ReviewQueue, rows: Mapping[int, Mapping[str, str]], table: str, author: str) -> Outcome:
    """Each row is one action. Those that point at another row's encounter go after it."""
    left, outcome, made = dict(rows), Outcome(), set[str]()
    while left:
        codes = {row["encounter"] for row in left.values()}
        for line in [line for line, row in left.items() if row.get("individual") not in codes] or list(islice(left, 1)):
            try:
                with queue.record.action("", author) as action:
                    _decide(action, queue, left.pop(line), made)
                outcome.decided += 1
            except ResightError as error:
                outcome.failures.append(BadFile(table, f"line {line}: {error}"))
    return outcome


def _decide(action: Action, queue: ReviewQueue, row: Mapping[str, str], made: set[str]) -> None:
    """`made` has the new individuals of this table, which its later rows may call new again."""
    record, encounter, name = action.record, _encounter(queue, row["encounter"]), row.get("individual", "")
    decision, what = _SYNONYMS.get(said := row["decision"].lower() or "same", said), answers.in_words(encounter)
    photos = [int(each) for each in re.findall(r"A([0-9]{1,12})", row.get(heading_key("candidate_photos"), ""))]
    numbered = {str(number): photo for number, photo in enumerate(photos, 1)}
    if name and decision not in ("same", "new"):
        raise ResightError(f'"{said}" cannot go with the individual {name}. Clear one of the two cells.')
    if decision == "new" and not _CODE.fullmatch(name):
        name = tidy_name(name or queries.next_name(record))
        action.summary = f"New individual {name} in {what}"
        answers.name(action, encounter, name, new=name_key(name) not in made)
    elif decision in ("same", "new") or decision.isdecimal():
        if other := _CODE.fullmatch(name):
            name = answers.owner_of(record, int(other[1]))
        elif not name:
            if (number := "1" if decision == "same" else decision) not in numbered:
                raise ResightError(f"The row has no candidate {number}.")
            name = answers.owner_of(record, numbered[number])
        action.summary = f"Confirmed {tidy_name(name)} in {what}"
        answers.name(action, encounter, name)
    elif decision == "different":
        action.summary = f"Ruled out {len(photos)} candidate(s) in {what}"
        answers.require_waiting(action, encounter)
        for other_animal in queries.animals_among(record, photos):
            judge(action, encounter.animals[0].id, other_animal.id)
    elif decision == "unsure":
        action.summary = f"Could not tell who is in {what}"
        answers.set_aside(action, encounter)
    elif decision == "unidentifiable":
        action.summary = f"Found {what} unidentifiable"
        answers.mark_unidentifiable(action, encounter)
    else:
        raise ResightError(f'"{said}" is not a decision. Write {DECISIONS}.')
    grades = {grade: row[grade] for grade in edits.GRADES if row.get(grade)}
    for animal in encounter.animals:
        edits.set_labels(action, animal.id, grades)
    if decision == "new":
        made.add(name_key(name))


def _encounter(queue: ReviewQueue, code: str) -> Encounter:
    """Exactly the animals that were listed, however they would be grouped now."""
    if not _CODE.fullmatch(code):
        raise ResightError(f'"{code}" is not an encounter of the list. Leave that column as it is.')
    ids = [int(each[:12]) for each in re.findall(r"[0-9]+", code.partition("/")[0])]
    if not (encounter := queue.encounters.exactly(ids)) or encounter.code != code:
        raise Conflict("This encounter has been decided or changed since it was listed. Nothing was changed.")
    if not claims.held_by_others(queue.record).isdisjoint(ids):
        raise Conflict("Someone has this encounter open on the Review screen. Nothing was changed.")
    return encounter
