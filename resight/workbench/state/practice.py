"""The practice herd, which lives in a catalog of its own."""

import random
import tempfile
from functools import partial
from pathlib import Path

from reid_core.catalog.api import Catalog
from reid_core.catalog.importing import ImportReport
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import Photo, open_photo
from reid_core.practice.herd import NAMES, draw_photo, write_herd
from reid_core.progress import Progress
from resight.workbench.state import library
from resight.workbench.state.team import catalogs_folder

INDIVIDUALS, SHOTS = 6, 3


def practice_folder() -> Path:
    return catalogs_folder() / "Practice herd (drawn)"


def import_practice_herd(catalog: Catalog, author: str | None, progress: Progress) -> ImportReport:
    with tempfile.TemporaryDirectory() as folder:
        write_herd(Path(folder), INDIVIDUALS, SHOTS)
        return catalog.import_photos(folder, True, author, progress, "the practice herd")


def stock_practice_catalog(author: str) -> None:
    """Starts to import the herd, unless it is there."""
    opened = library.opened(practice_folder(), create=True)
    if not opened.busy and opened.catalog.counts().photos < INDIVIDUALS * SHOTS:
        opened.begin("Drawing the practice herd", partial(import_practice_herd, opened.catalog, author))


def unseen_photo() -> Photo:
    """Its name gives the answer away, so that the user can check the search."""
    individual, shot = random.randrange(INDIVIDUALS), random.randrange(SHOTS, 10_000)
    return open_photo(to_jpeg(draw_photo(individual, shot)[0]), f"{NAMES[individual]}-{shot + 1}.jpg")
