"""Another catalog, to read and never to change: a folder or a backup, seen through a copy of its record."""

import shutil
import tempfile
import weakref
from pathlib import Path

from reid_core.catalog.backup import Backup, copy_record
from reid_core.catalog.files import Originals
from reid_core.catalog.gallery import Gallery
from reid_core.catalog.gallery_places import place_of
from reid_core.catalog.record import RECORD_FILE, Record
from reid_core.catalog.store import Store
from reid_core.errors import BadFile, ResightError
from reid_core.media.files import check_file_size
from reid_core.media.photo import Photo, open_photo


class OtherCatalog:
    """The copy, upgraded if need be, lasts as long as this object."""

    def __init__(self, path: Path) -> None:
        self.path, scratch = path, Path(tempfile.mkdtemp(prefix="resight-other-"))
        weakref.finalize(self, shutil.rmtree, scratch, ignore_errors=True)
        if backup := None if path.is_dir() else Backup(path):
            backup.extract_record(scratch)
        else:
            copy_record(path, scratch / RECORD_FILE)
        self.name = backup.catalog_name if backup else path.resolve().name
        try:
            self.record = Record(scratch)
        except ResightError as error:
            raise ResightError(str(error).replace(str(scratch), str(path))) from error
        self.store = Store(scratch, self.record)
        self.store.originals = _BackedUpOriginals(backup) if backup else Originals(path)
        self.gallery = Gallery(place_of(scratch if backup else path))  # only one in its folder is drawn on


class _BackedUpOriginals(Originals):
    def __init__(self, backup: Backup) -> None:
        super().__init__(Path())
        self._backup, self._members = backup, frozenset(backup.files)

    def read(self, digest: str, suffix: str, name: str) -> Photo:
        if (member := self.path(digest, suffix).as_posix()) not in self._members:
            raise BadFile(name, "the backup lacks this photo")
        check_file_size(self._backup.size_of(member), name)
        with self._backup.reading(member) as stream:
            data = stream.read()
        return open_photo(data, name)
