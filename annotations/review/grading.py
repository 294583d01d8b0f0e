"""Taking the suggested quality for named animals that no one has graded."""

from annotations.review.looks import looks_of
from reid_core.catalog import queries
from reid_core.catalog.api import Catalog
from reid_core.progress import Progress, silent

_UNGRADED = "individual_id IS NOT NULL AND quality IS NULL"


def count_ungraded(catalog: Catalog) -> int:
    return int(catalog.record.value(f"SELECT count(*) FROM {queries.LIVE} WHERE {_UNGRADED}"))


def grade_as_suggested(catalog: Catalog, author: str, progress: Progress = silent) -> int:
    """As one action. Says how many were graded."""
    looks = looks_of(catalog, queries.animals(catalog.record, _UNGRADED), progress)
    with catalog.record.action("Took the suggested quality for all ungraded named animals", author) as action:
        graded = [each for each in queries.animals(catalog.record, _UNGRADED) if each.key in looks]
        for animal in graded:
            action.update("animals", animal.id, quality=looks[animal.key].quality.grade)
    return len(graded)
