"""What the record has that Label Studio lacks."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from annotations.label_studio.drawn import Drawn, Outline, shown_side
from reid_core.catalog import queries
from reid_core.catalog.api import Catalog
from reid_core.catalog.record import Record

Candidates = dict[str, list[int]]  # by an animal's id, the ids of the animals most like it


@dataclass(frozen=True)
class Waiting:
    photo_id: int
    task_id: int | None
    only_caption: bool = False  # a candidate was renamed or removed


def waiting(record: Record) -> list[Waiting]:
    """Changes to tasks come before new tasks, so that a long first upload holds up no correction."""
    rows: defaultdict[int, list[Outline]] = defaultdict(list)
    sql = "SELECT photo_id, id, mask_id, individual, side FROM live_animals ORDER BY x, id"
    for photo_id, animal_id, mask_id, individual, side in record.rows(sql):
        rows[photo_id].append((animal_id, mask_id, individual, shown_side(side)))
    names = {row[0]: row[2] for animals in rows.values() for row in animals}
    found = []
    for photo_id, deleted, task_id, shown, candidates, caption_sent in record.rows(
        """SELECT photos.id, deleted, tasks.id, shown, candidates, caption
        FROM photos LEFT JOIN label_studio_tasks tasks ON photo_id = photos.id
        WHERE NOT deleted OR tasks.id IS NOT NULL ORDER BY tasks.id IS NULL, photos.id"""
    ):
        if deleted or shown != json.dumps(rows[photo_id]):
            found.append(Waiting(photo_id, task_id))
        elif caption_sent != _caption(rows[photo_id], json.loads(candidates), names):
            found.append(Waiting(photo_id, task_id, only_caption=True))
    return found


def fingerprint(regions: Iterable[Drawn]) -> str:
    return json.dumps(_rows(regions))


def find_candidates(catalog: Catalog, photo_id: int, top: int) -> Candidates:
    return {
        str(animal.id): [candidate.animal.id for candidate in catalog.review(animal, top).candidates]
        for animal in (queries.animals(catalog.record, "photo_id = ?", photo_id) if top else [])
    }


def caption(record: Record, regions: Iterable[Drawn], candidates: Candidates) -> str:
    sql = "SELECT individual FROM live_animals WHERE id = ?"
    return _caption(
        _rows(regions), candidates, {each: record.value(sql, each) for ids in candidates.values() for each in ids}
    )


def _rows(regions: Iterable[Drawn]) -> list[Outline]:
    return [each.outline for each in regions]


def _caption(rows: Sequence[Outline], candidates: Candidates, names: Mapping[int | None, str | None]) -> str:
    lines = []
    for number, (animal_id, _, individual, _) in enumerate(rows, 1):
        place = f"Animal {number} from the left" if len(rows) > 1 else "This animal"
        alike = dict.fromkeys(name for each in candidates.get(str(animal_id), []) if (name := names.get(each)))
        ranked = ", ".join(f"{rank}. {name}" for rank, name in enumerate(alike, 1))
        lines.append(f"{place} ({individual or 'unnamed'})" + (f" looks most like: {ranked}" if ranked else ""))
    return "\n".join(lines) or "No animal was found in this photo."
