"""Reading the record."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from reid_core.catalog.record import Record
from reid_core.catalog.remembering import per_revision
from reid_core.errors import Conflict
from reid_core.geometry import Box
from reid_core.names import free_name, name_key, natural_order

# The rows of live_animals with the animals' own columns only, which are read several times as fast.
LIVE = "(SELECT * FROM animals WHERE NOT deleted AND photo_id NOT IN (SELECT id FROM photos WHERE deleted))"
# Together with individual_id, tells an animal's encounter: its label, or else its photo.
ENCOUNTER = "coalesce('label ' || encounter, 'photo ' || photo_id)"
_EMPTY = "NOT EXISTS (SELECT 1 FROM animals WHERE photo_id = photos.id AND NOT animals.deleted)"


@dataclass(frozen=True)
class Animal:
    """One animal in one photo, as the record had it when it was read."""

    id: int
    version: int
    photo_id: int
    digest: str
    suffix: str
    file: str
    mask_id: int
    key: str
    box: Box
    origin: str
    confidence: float
    mask_checked: bool
    individual_id: int | None
    individual: str | None
    sex: str | None
    unsure: bool
    flag: str | None
    side: str | None
    species: str | None
    encounter: str | None
    date: str | None
    place: str | None
    notes: str | None
    extra: dict[str, str] = field(hash=False)
    quality: int | None = None  # of the photo, by a person: 1 poor to 3 good
    distinctiveness: int | None = None  # of the marks, likewise
    unidentifiable: bool = False


class Identity(NamedTuple):
    """As much of an animal as the gallery must know. A large catalog's are read many times faster than its animals."""

    id: int
    key: str
    individual_id: int | None


@dataclass(frozen=True)
class Individual:
    id: int
    name: str
    sex: str | None
    former_names: tuple[str, ...]
    photos: int
    first_seen: str | None
    last_seen: str | None
    cover: int  # the id of an animal that shows it


@dataclass(frozen=True)
class StoredPhoto:
    id: int
    digest: str
    suffix: str
    file: str
    width: int
    height: int
    taken: str | None
    waiting_labels: str | None


@dataclass(frozen=True)
class Counts:
    photos: int
    animals: int
    named: int
    individuals: int


_PLAIN_FIELDS = [each.name for each in fields(Animal) if each.name not in ("box", "extra")]
_PHOTO_FIELDS = ", ".join(each.name for each in fields(StoredPhoto))


def animals(record: Record, where: str = "1", *parameters: Any, order: str = "id") -> list[Animal]:
    """`where` and `order` are SQL over the live_animals view; users' text goes in `parameters` only."""
    return [
        Animal(
            **{name: row[name] for name in _PLAIN_FIELDS},
            box=Box(row["x"], row["y"], row["width"], row["height"]),
            extra=json.loads(row["extra"]),
        )
        for row in record.rows(f"SELECT * FROM live_animals WHERE {where} ORDER BY {order}", *parameters)
    ]


def animals_among(record: Record, ids: Iterable[int]) -> list[Animal]:
    """Those that are not deleted."""
    return animals(record, "id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))


def identities(record: Record) -> list[Identity]:
    return list(map(Identity._make, record.rows("SELECT id, key, individual_id FROM live_animals ORDER BY id")))


def changed_since(record: Record, revision: int) -> set[int]:
    """Ids of the animals that were touched, themselves or through their photo or individual."""
    rows = record.rows(
        """WITH touched AS (SELECT table_name, row_id FROM changes WHERE id > ?)
        SELECT row_id FROM touched WHERE table_name = 'animals'
        UNION SELECT id FROM animals WHERE photo_id IN (SELECT row_id FROM touched WHERE table_name = 'photos')
        UNION SELECT id FROM animals
            WHERE individual_id IN (SELECT row_id FROM touched WHERE table_name = 'individuals')""",
        revision,
    )
    return {animal_id for (animal_id,) in rows}


def locations(record: Record) -> dict[int, tuple[float, float]]:
    """Latitude and longitude by photo id. They are no part of an `Animal`, so that none leaves by accident."""
    sql = "SELECT id, latitude, longitude FROM photos WHERE NOT deleted AND latitude IS NOT NULL"
    return {photo_id: (latitude, longitude) for photo_id, latitude, longitude in record.rows(sql)}


def animal(record: Record, animal_id: int) -> Animal:
    if found := animals(record, "id = ?", animal_id):
        return found[0]
    raise Conflict("This animal has been deleted. The History screen can bring it back.")


def photos(record: Record, where: str = "1", *parameters: Any) -> list[StoredPhoto]:
    sql = f"SELECT {_PHOTO_FIELDS} FROM photos WHERE NOT deleted AND ({where}) ORDER BY id"
    return [StoredPhoto(*row) for row in record.rows(sql, *parameters)]


def photos_without_animals(record: Record) -> list[StoredPhoto]:
    return photos(record, _EMPTY)


def ids_of_empty_photos(record: Record) -> list[int]:
    return [each for (each,) in record.rows(f"SELECT id FROM photos WHERE NOT deleted AND {_EMPTY} ORDER BY id")]


def ids_to_check(record: Record) -> list[int]:
    """Of the animals that are flagged or wait for a name; those that someone could not tell come last."""
    where = "individual_id IS NULL AND NOT unidentifiable OR flag IS NOT NULL"
    return [each for (each,) in record.rows(f"SELECT id FROM {LIVE} WHERE {where} ORDER BY unsure, id")]


def individuals(record: Record, search: str = "") -> list[Individual]:
    """Those with a photo, whose present or former name holds `search`."""
    if not search.strip():
        return list(_all_individuals(record))
    key = name_key(search)
    return [
        each
        for each in _all_individuals(record)
        if any(key in name_key(name) for name in (each.name, *each.former_names))
    ]


def next_name(record: Record) -> str:
    """To suggest for a new individual."""
    return free_name([name for (name,) in record.rows("SELECT name FROM individuals WHERE NOT deleted")])


@per_revision
def _all_individuals(record: Record) -> list[Individual]:
    rows = record.rows(
        f"""SELECT id, name, sex,
            (SELECT json_group_array(name) FROM individuals WHERE now = individual_id AND NOT deleted),
            photos, first_seen, last_seen, cover
        FROM (SELECT individual_id, count(*) photos, min(date) first_seen, max(date) last_seen, min(id) cover
            FROM {LIVE} GROUP BY individual_id) seen JOIN individuals ON id = individual_id"""
    )
    found = [Individual(row[0], row[1], row[2], tuple(json.loads(row[3])), *row[4:]) for row in rows]
    return sorted(found, key=lambda each: natural_order(each.name))


def individual_called(record: Record, name: str) -> int | None:
    """By its present or a former name, whether or not it has a photo now."""
    found: int | None = record.value(
        "SELECT coalesce(now, id) FROM individuals WHERE key = ? AND NOT deleted", name_key(name)
    )
    return found


def known_individual(record: Record, name: str) -> int | None:
    """As `individual_called`, but only one that has a photo."""
    sql = "SELECT individual_id FROM live_animals WHERE individual_id = ? LIMIT 1"
    found: int | None = record.value(sql, individual_called(record, name))
    return found


def counts(record: Record) -> Counts:
    sql = f"""SELECT (SELECT count(*) FROM photos WHERE NOT deleted), count(*), count(individual_id),
        count(DISTINCT individual_id) FROM {LIVE}"""
    return Counts(*record.rows(sql)[0])
