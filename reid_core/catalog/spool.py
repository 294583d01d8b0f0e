"""Uploads, kept in the catalog's folder until their import is over, so that it can outlive the browser and the app."""

import json
import shutil
import time
import uuid
from collections.abc import Collection, Sequence
from pathlib import Path

from reid_core.errors import ResightError
from reid_core.files import write_whole
from reid_core.media.files import read_file
from reid_core.progress import Progress

_NAMES = "names.json"
_ABANDONED_SECONDS = 3600


class Spool:
    """Files are stored by number, as an upload's names may repeat or be no names on this computer."""

    def __init__(self, catalog_folder: Path, name: str | None = None) -> None:
        self.name = name or uuid.uuid4().hex
        self._folder = catalog_folder / "uploads" / Path(self.name).name

    def write(self, files: Sequence[tuple[str, bytes]], detections: Path | None, progress: Progress) -> Path | None:
        """Returns the copy of the detections."""
        copy = detections and self._folder / "detections" / detections.name
        try:
            for number, (_, data) in enumerate(files):
                progress("Keeping the upload", number, len(files))
                write_whole(self._folder / str(number), data)
            if detections and copy:
                write_whole(copy, read_file(detections, detections.name))
            write_whole(self._folder / _NAMES, json.dumps([name for name, _ in files]).encode())
        except BaseException:
            self.remove()
            raise
        return copy

    def files(self) -> list[tuple[str, Path]]:
        if not (self._folder / _NAMES).is_file():
            raise ResightError("The uploaded files are no longer in the catalog's folder. Upload them again.")
        names = json.loads((self._folder / _NAMES).read_bytes())
        return [(name, self._folder / str(number)) for number, name in enumerate(names)]

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def remove_abandoned(catalog_folder: Path, in_use: Collection[str | None]) -> None:
    """Those that were cut short before they became a job."""
    for folder in (catalog_folder / "uploads").glob("*/"):
        if folder.name not in in_use and time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS:
            Spool(catalog_folder, folder.name).remove()
