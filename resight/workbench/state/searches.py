"""Finding, matching and comparing as tasks. Only the last few results are held; an older one is worked out again."""

from typing import TypeAlias

from reid_core.catalog import queries
from reid_core.catalog.api import TOP, Catalog
from reid_core.catalog.fin_review import FIN_CANDIDATES
from reid_core.catalog.identification import Identification
from reid_core.geometry import Box, Region
from reid_core.matching.comparison import Comparison, compare
from reid_core.media.photo import Photo
from reid_core.methods import FUSION
from reid_core.profiles import FIN, Settings
from reid_core.progress import Progress
from reid_core.segmentation.chip import Chip, Frame, cut_chip
from reid_core.segmentation.finder import animal_in_box, fetch_models, find_animals
from resight.workbench.state.tasks import RecentTasks, Task

# A box that was drawn, masks that were corrected, or else whether the whole photo is one animal.
Where: TypeAlias = Box | tuple[Region, ...] | bool

LARGEST_ENCOUNTER = 12  # photos asked about together, whose results must all be held

_found: RecentTasks[list[Chip]] = RecentTasks(16)
_identified: RecentTasks[Identification] = RecentTasks(LARGEST_ENCOUNTER)
_compared: RecentTasks[Comparison] = RecentTasks(4)


def finding(photo: Photo, where: Where, settings: Settings) -> Task[list[Chip]]:
    stage = "Finding and cutting out the animals"

    def find(progress: Progress) -> list[Chip]:
        fetch_models(settings, where is True, progress)
        progress(stage, 0, 1)
        frame = Frame(photo)
        if isinstance(where, bool):
            return find_animals(frame, settings, where)
        if isinstance(where, Box):
            return [animal_in_box(frame, where, settings.model)]
        return [cut_chip(frame, region, settings.model) for region in where]

    return _found.get((photo.digest, where, settings), stage, find)


def candidates_shown(settings: Settings) -> int:
    return FIN_CANDIDATES if settings.profile == FIN else TOP


def identifying(catalog: Catalog, photo: Photo, where: Where, method: str = FUSION) -> Task[Identification]:
    """As the record is now. A recorded animal keeps its mask, and is not offered as its own candidate."""
    stage, settings = "Searching the catalog", catalog.settings
    top = candidates_shown(settings)

    def identify(progress: Progress) -> Identification:
        if recorded := queries.animals(catalog.record, "digest = ?", photo.digest):
            catalog.store.originals.keep(photo)  # in case its copy was lost
            return Identification(photo, [catalog.review(animal, top, method) for animal in recorded])
        chips = finding(photo, where, settings).result(progress)
        progress(stage, 0, 1)
        return Identification(photo, [catalog.match(photo, chip, method, top) for chip in chips])

    return _identified.get((catalog, catalog.record.revision, photo.digest, photo.name, where, method), stage, identify)


def comparing(first: Chip, second: Chip, settings: Settings) -> Task[Comparison]:
    return _compared.get((first, second, settings), "Comparing", lambda _: compare(first, second, settings))
