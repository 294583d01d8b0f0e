"""A visitor's own catalog, which starts as a copy of the examples."""

import secrets
import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path

from annotations.formats.catalog_zip import copy_catalog, write_catalog_zip
from reid_core.catalog import queries
from reid_core.catalog.api import Catalog
from reid_core.catalog.identification import Identification
from reid_core.catalog.importing import ImportReport
from reid_core.catalog.queries import Animal
from reid_core.errors import ResightError
from reid_core.media.photo import Photo
from reid_core.names import tidy_name
from reid_core.sources import Entry
from resight.sample import CREDIT_FILE

AUTHOR = "Demo visitor"
DOWNLOAD_NAME = "My Resight catalog.zip"


class Gallery:
    def __init__(self, examples: Catalog, folder: Path, most_photos: int) -> None:
        copy_catalog(examples, folder / "catalog")
        self.catalog, self.most_photos = Catalog(folder / "catalog"), most_photos
        self._examples = {photo.digest for photo in queries.photos(examples.record)}
        self._downloads = folder / "downloads"

    def own_animals(self) -> list[Animal]:
        return [animal for animal in self.catalog.animals() if animal.digest not in self._examples]

    def example_animals(self) -> list[Animal]:
        return [animal for animal in self.catalog.animals() if animal.digest in self._examples]

    def recorded(self, photo: Photo) -> list[Animal]:
        return queries.animals(self.catalog.record, "digest = ?", photo.digest)

    def name(self, identification: Identification, number: int, name: str) -> Identification:
        """A name that the gallery does not know makes a new individual."""
        self._require_room([identification.photo])
        new = not queries.known_individual(self.catalog.record, name)
        decided = self.catalog.decide(identification, number, name, AUTHOR, new)
        self.catalog.catch_up()
        return decided

    def add(self, photos: Sequence[Photo], name: str, crops: bool) -> ImportReport:
        self._require_room(photos)
        entries = [Entry(photo.name, lambda photo=photo: photo, tidy_name(name)) for photo in photos]  # type: ignore[misc]
        return self.catalog.import_photos(entries, crops, AUTHOR)

    def remove(self, animals: Sequence[Animal]) -> None:
        """With their photos."""
        for animal in {animal.photo_id: animal for animal in animals}.values():
            self.catalog.correct(AUTHOR).delete_photo(animal.photo_id)
            self.catalog.store.originals.path(animal.digest, animal.suffix).unlink(missing_ok=True)
            self._examples.discard(animal.digest)
        self.catalog.catch_up()

    def prepare_download(self, locations: bool) -> str:
        """Of the visitor's own photos. Gives the token that `download` wants."""
        if not (animals := self.own_animals()):
            raise ResightError("Your gallery has no photo of your own yet. Add one first.")
        shutil.rmtree(self._downloads, ignore_errors=True)
        path = self._downloads / (token := secrets.token_hex(16)) / DOWNLOAD_NAME
        path.parent.mkdir(parents=True)
        write_catalog_zip(self.catalog, animals, path, AUTHOR, locations)
        if (credit := self.catalog.folder / CREDIT_FILE).exists():  # an example photo may have been named and kept
            with zipfile.ZipFile(path, "a") as archive:
                archive.write(credit, f"{path.stem}/Credit for example photos.txt")
        return token

    def download(self, token: str) -> Path | None:
        """Only once."""
        try:
            return (self._downloads / token / DOWNLOAD_NAME).rename(self._downloads / f"{token}.sent")
        except OSError:
            return None

    def _require_room(self, photos: Sequence[Photo]) -> None:
        held = {photo.digest for photo in queries.photos(self.catalog.record)} | {photo.digest for photo in photos}
        if len(held - self._examples) > self.most_photos:
            raise ResightError(
                f"A demo gallery holds up to {self.most_photos} photos. Remove one, or download the gallery and go "
                "on in the workbench."
            )
