"""The real photo sets, which lie in ../shared/photos beside the checkout and are never committed."""

import csv
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
PHOTOS = SHARED / "photos"


def rows(table: Path) -> list[dict[str, str]]:
    with table.open(newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))
