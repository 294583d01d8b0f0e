"""An association table: one row for each pair of individuals that were ever together."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from itertools import combinations

import numpy as np

from annotations.formats.csv_sheet import as_sheet
from annotations.formats.histories import Histories, capture_histories
from annotations.formats.positions import positions
from annotations.formats.selection import Files, Selection, has_time, moment
from reid_core.catalog.sightings import KM_PER_DEGREE, NEAR_KM, TOGETHER
from reid_core.errors import ResightError
from reid_core.wording import counted

COLUMNS = ("individual_a", "individual_b", "together", "seen_a", "seen_b", "seen_both", "simple_ratio", "half_weight")
MOST_COMPARISONS = 50_000_000
_DAY = 86_400  # seconds
_PAIRS_AT_ONCE = 20_000


def association_files(selection: Selection) -> Files:
    histories = capture_histories(selection, one_flank=False)
    individuals, occasions = histories.seen.shape
    meetings = [_in_one_photo(selection, histories), *_at_one_place(selection, histories)]
    a, b, occasion = np.concatenate(meetings, axis=1)
    codes = (np.minimum(a, b).astype(np.int64) * individuals + np.maximum(a, b)) * occasions + occasion
    pairs, together = np.unique(np.unique(codes[a != b]) // occasions, return_counts=True)
    selection.notes.append(
        f"{counted(len(pairs), 'pair')} met: in one photo, or at one place within {TOGETHER.seconds // 60} minutes."
        " Counts are of occasions, and a pair that never met has no row."
    )
    return {"associations.csv": _table(histories, pairs, together)}


def _table(histories: Histories, pairs: np.ndarray, together: np.ndarray) -> Iterator[bytes]:
    """There can be millions of rows, so each name and each set of counts is put into CSV once."""
    names = [as_sheet([[each.individual or ""]], "utf-8").rstrip() for each in histories.individuals]
    times_seen, packed = histories.seen.sum(1), np.packbits(histories.seen, axis=1)
    yield as_sheet([COLUMNS])
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        a, b = np.divmod(pairs[part], len(names))
        counts = together[part], times_seen[a], times_seen[b], np.bitwise_count(packed[a] & packed[b]).sum(1)
        numbers = map(_numbers, *(each.tolist() for each in counts))
        rows = zip(a.tolist(), b.tolist(), numbers, strict=True)
        yield b"".join(b",".join((names[one], names[other], rest)) for one, other, rest in rows)


@lru_cache(65_536)
def _numbers(together: int, seen_a: int, seen_b: int, seen_both: int) -> bytes:
    simple_ratio, half_weight = together / (seen_a + seen_b - seen_both), 2 * together / (seen_a + seen_b)
    return f"{together},{seen_a},{seen_b},{seen_both},{round(simple_ratio, 4)},{round(half_weight, 4)}\r\n".encode()


def _in_one_photo(selection: Selection, histories: Histories) -> np.ndarray:
    """Three rows: one individual, the other, and the occasion."""
    by_photo = defaultdict(set)
    for animal in selection.animals:
        individual, occasion = histories.cells[animal.id]
        by_photo[animal.photo_id, occasion].add(individual)
    met = [(*pair, occasion) for (_, occasion), present in by_photo.items() for pair in combinations(present, 2)]
    return np.array(met, np.int32).reshape(-1, 3).T


def _at_one_place(selection: Selection, histories: Histories) -> Iterator[np.ndarray]:
    """The same three rows, by the rule of an individual's companions, for everyone at once. No position leaves."""
    points, places = positions(selection.catalog.record, selection.animals), {"": 0}
    located = [animal for animal in selection.animals if animal.place or animal.photo_id in points]
    if nowhere := len(selection.animals) - len(located):
        selection.notes.append(
            f"Without a place or GPS, {counted(nowhere, 'animal')} can only meet others in one photo."
        )
    rows = [
        (
            (moment(animal) - datetime.min).total_seconds(),
            has_time(animal),
            *histories.cells[animal.id],
            places.setdefault((animal.place or "").casefold(), len(places)),
            animal.photo_id in points,
            *points.get(animal.photo_id, (0, 0)),
        )
        for animal in located
    ]
    # In order of time, a plain date first in its day; each is compared with those that follow within its reach.
    time, timed, individual, occasion, place, has_gps, north, east = np.array(sorted(set(rows))).reshape(-1, 8).T
    reach = np.searchsorted(time, time + np.where(timed, TOGETHER.seconds, _DAY - 1), side="right")
    if (reach - (one := np.arange(len(time)))).sum() > MOST_COMPARISONS:
        raise ResightError("Too many animals share one date to pair them all. Record times, or filter by grade.")
    step = 1
    while len(one := one[one + step < reach[one]]):
        other = one + step
        eastward = ((east[one] - east[other] + 180) % 360 - 180) * np.cos(np.radians(north[one]))
        is_near = np.hypot(eastward, north[one] - north[other]) * KM_PER_DEGREE <= NEAR_KM
        same_place = np.where(has_gps[one] * has_gps[other], is_near, (place[one] == place[other]) & (place[one] > 0))
        same_time = (timed[other] > 0) | (time[one] // _DAY == time[other] // _DAY)
        met = same_place & same_time & (occasion[one] == occasion[other])
        yield np.array([individual[one[met]], individual[other[met]], occasion[one[met]]], np.int32)
        step += 1
