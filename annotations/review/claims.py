"""Who has been dealt which animals, so that two people do not review the same encounter."""

import time
from collections.abc import Iterable

from reid_core.catalog.record import Record

LASTS = 150  # seconds; a hidden tab renews its claims only once a minute


def held_by_others(record: Record, holder: str = "") -> set[int]:
    rows = record.rows("SELECT animal_id FROM review_claims WHERE holder != ? AND until > ?", holder, time.time())
    return {animal_id for (animal_id,) in rows}


def hold(record: Record, holder: str, animal_ids: Iterable[int]) -> None:
    """Instead of all that the holder had. It belongs in one transaction with `held_by_others`."""
    now, wanted = time.time(), set(animal_ids)
    held = record.rows("SELECT animal_id, until FROM review_claims WHERE holder = ?", holder)
    if wanted == {animal_id for animal_id, _ in held} and all(until > now + 0.8 * LASTS for _, until in held):
        return
    record.rows("DELETE FROM review_claims WHERE holder = ? OR until <= ?", holder, now)
    for animal_id in wanted:
        record.rows("INSERT OR IGNORE INTO review_claims VALUES (?, ?, ?)", animal_id, holder, now + LASTS)
