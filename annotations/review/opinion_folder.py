"""A blind second review as a folder of pictures and a table to fill in, for someone without the app."""

import json
from itertools import islice
from pathlib import Path
from string import ascii_uppercase

import numpy as np

from annotations.formats.csv_sheet import as_sheet
from annotations.review import second_review
from annotations.review.second_review import Question
from annotations.review.table import Outcome, filled_rows
from reid_core.arrays import Rgb
from reid_core.catalog import queries
from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import Animal
from reid_core.catalog.record import Record
from reid_core.errors import BadFile, Conflict, ResightError
from reid_core.files import write_whole
from reid_core.geometry import resize, scaled, size_of
from reid_core.media.encode import to_jpeg
from reid_core.media.files import read_file
from reid_core.names import name_key
from reid_core.progress import Progress
from reid_core.sources.documents import laid_out_as, read_json
from reid_core.sources.member import Member
from reid_core.video.lettering import label_picture

TABLE, KEY = "answers.csv", "questions.json"
TILE, LABEL, COLUMNS = 640, 40, 3  # pixels, pixels, tiles
NONE, UNSURE = "none", "unsure"


def write_questions(catalog: Catalog, reviewer: str, folder: Path, most: int, progress: Progress) -> int:
    """Says how many. The key holds only the masks' hashes, as neighbouring ids would give an individual away."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ResightError(f"{folder} is in use, and may hold someone's answers. Choose a new or empty folder.")
    asked = {}
    for number, question in enumerate(islice(second_review.questions(catalog, reviewer, progress), most), 1):
        progress("Drawing the questions", number, most)
        write_whole(folder / (picture := f"{number:03}.jpg"), to_jpeg(_picture(catalog, question)))
        asked[picture] = [each.key for each in (question.animal, *question.candidates)]
    if asked:
        write_whole(folder / KEY, json.dumps({"reviewer": reviewer, "asked": asked}).encode())
        write_whole(folder / TABLE, as_sheet([["picture", "answer"], *([picture, ""] for picture in asked)]))
    return len(asked)


def take_answers(record: Record, folder: Path) -> Outcome:
    """Each row is one action, by the reviewer for whom the folder was written."""
    key, table, outcome = read_json(Member.on_disk(folder / KEY)), str(folder / TABLE), Outcome()
    with laid_out_as("Resight", str(folder / KEY)):
        reviewer = key["reviewer"].strip()
        asked = {picture: list(map(str, (first, *others))) for picture, (first, *others) in key["asked"].items()}
    rows = filled_rows(read_file(folder / TABLE, table), table, ("picture", "answer"), "resight second-review ask")
    for line, row in rows.items():
        try:
            if row["answer"]:
                if row["picture"] not in asked:
                    raise ResightError(f'"{row["picture"]}" is not one of the pictures. Leave that column as it is.')
                _take(record, _question(record, asked[row["picture"]]), reviewer, row["answer"])
                outcome.decided += 1
        except ResightError as error:
            outcome.failures.append(BadFile(table, f"line {line}: {error}"))
    return outcome


def _take(record: Record, question: Question, reviewer: str, said: str) -> None:
    letters = dict(zip(ascii_uppercase.lower(), question.candidates, strict=False))
    if (choice := name_key(said)) not in (*letters, NONE, UNSURE):
        raise ResightError(f'"{said}" is not an answer. Write {", ".join(letters).upper()}, {NONE} or {UNSURE}.')
    second_review.answer(record, question, reviewer, letters.get(choice), choice != UNSURE)


def _question(record: Record, keys: list[str]) -> Question:
    where = "individual_id IS NOT NULL AND key IN (SELECT value FROM json_each(?))"
    found = {each.key: each for each in queries.animals(record, where, json.dumps(keys))}
    if not found.keys() >= set(keys):
        raise Conflict("An animal in this picture has been removed, unnamed or remasked since. Nothing was changed.")
    return Question(found[keys[0]], [found[key] for key in keys[1:]])


def _picture(catalog: Catalog, question: Question) -> Rgb:
    labelled = [("Who is this?", question.animal), *zip(ascii_uppercase, question.candidates, strict=False)]
    tiles = [_tile(catalog, animal, label) for label, animal in labelled]
    tiles += [np.full_like(tiles[0], 255)] * (-len(tiles) % COLUMNS)
    return np.vstack([np.hstack(tiles[start : start + COLUMNS]) for start in range(0, len(tiles), COLUMNS)])


def _tile(catalog: Catalog, animal: Animal, label: str) -> Rgb:
    tile, rgb = np.full((LABEL + TILE, TILE, 3), 255, np.uint8), catalog.store.chip(animal).rgb
    scale = (TILE - LABEL / 2) / max(size_of(rgb))
    for top, part in (
        (0, label_picture(label, LABEL, (255, 255, 255))),
        (LABEL, resize(rgb, scaled(size_of(rgb), scale))),
    ):
        tile[top : top + part.shape[0], : part.shape[1]] = part
    return tile
