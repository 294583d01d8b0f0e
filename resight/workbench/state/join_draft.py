"""A join that is being set up: the other catalog, read once, and the names that clash."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from reid_core.catalog.api import Catalog
from reid_core.catalog.clashes import Clash, clashes
from reid_core.catalog.joining import require_another
from reid_core.catalog.other_catalog import OtherCatalog
from reid_core.catalog.queries import Counts, counts
from reid_core.progress import Progress
from resight.workbench.state.tasks import RecentTasks, Task


@dataclass(frozen=True)
class JoinDraft:
    other: OtherCatalog
    counts: Counts
    clashes: list[Clash]


_drafts: RecentTasks[JoinDraft] = RecentTasks(2)


def join_draft(catalog: Catalog, path: Path, visit: str) -> Task[JoinDraft]:
    """Another `visit` reads both catalogs afresh."""
    return _drafts.get((catalog.folder, path, visit), "Comparing the names", partial(_compared, catalog, path))


def _compared(catalog: Catalog, path: Path, _: Progress) -> JoinDraft:
    require_another(catalog.store, other := OtherCatalog(path))
    return JoinDraft(other, counts(other.record), clashes(catalog.record, other.record))
