"""The animals that every visit starts with: the sample zebras if they are downloaded, or else the practice herd."""

from dataclasses import dataclass
from pathlib import Path

from reid_core.catalog.api import Catalog
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import Photo, open_photo
from reid_core.practice.herd import NAMES, draw_photo, write_herd
from reid_core.profiles import Settings
from reid_core.progress import Progress
from reid_core.segmentation.chip import Frame
from reid_core.segmentation.finder import fetch_models, find_animals
from resight import sample

AUTHOR = "Resight"
OFFERED, PRACTICE_INDIVIDUALS, PRACTICE_SHOTS = 3, 4, 2
DRAWN = "The example zebras are imaginary, and drawn by Resight."


@dataclass(frozen=True, eq=False)
class Examples:
    photos: list[Photo]  # to try; none is in the example catalog
    pair: tuple[Photo, Photo]  # of one individual
    sample_folder: Path | None

    @property
    def credit(self) -> str:
        return sample.CREDIT if self.sample_folder else DRAWN

    @property
    def cropped(self) -> bool:
        return self.sample_folder is not None

    def build_catalog(self, folder: Path, progress: Progress) -> Catalog:
        """Also loads every model, so that the first visitor's photo is as quick as the next."""
        catalog = Catalog(folder / "catalog", create_with=Settings())
        fetch_models(catalog.settings, False, progress)
        if self.sample_folder:
            sample.import_sample(catalog, self.sample_folder, AUTHOR, progress)
        else:
            write_herd(folder / "herd", PRACTICE_INDIVIDUALS, PRACTICE_SHOTS)
            catalog.import_photos(folder / "herd", True, AUTHOR, progress)
        progress("Loading the models", 0, 1)
        find_animals(Frame(self.photos[0]), catalog.settings, crops=False)
        for found in catalog.identify(self.photos[0], crops=True).animals:
            catalog.evidence(found, found.candidates[0])
        return catalog


def choose_examples(sample_folder: Path) -> Examples:
    if sample.is_downloaded(sample_folder):
        known = {entry.individual: entry for entry in sample.sample_entries(sample_folder, sample.KNOWN)}
        queries = {entry.individual: entry for entry in sample.sample_entries(sample_folder, sample.QUERIES)}
        if names := [name for name in queries if name in known][:OFFERED]:
            photos = [queries[name].load() for name in names]
            return Examples(photos, (photos[0], known[names[0]].load()), sample_folder)
    photos = [_drawn(individual, PRACTICE_SHOTS) for individual in range(OFFERED)]
    return Examples(photos, (photos[0], _drawn(0, 0)), None)


def _drawn(individual: int, shot: int) -> Photo:
    return open_photo(to_jpeg(draw_photo(individual, shot)[0]), f"{NAMES[individual]}-{shot + 1}.jpg")
