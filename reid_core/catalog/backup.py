"""A whole catalog in one ZIP, GPS included. Unzipped by hand, it is a catalog too."""

import errno
import hashlib
import json
import re
import shutil
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import IO

from reid_core.catalog.files import Originals
from reid_core.catalog.models import is_whole, model_path
from reid_core.catalog.record import RECORD_FILE, Record
from reid_core.catalog.schema import FORMAT_VERSION
from reid_core.errors import BadFile, ResightError
from reid_core.files import writing_whole
from reid_core.media.files import check_unpacked_size, open_file, read_file
from reid_core.progress import Progress, silent

CONTENTS_FILE = "backup.json"
CREDIT_FILE = "CREDIT.txt"  # whose photos they are, where that must travel with them
_MEMBER = re.compile(
    rf"{re.escape(RECORD_FILE)}|{re.escape(CREDIT_FILE)}"
    r"|photos/[0-9a-f]{2}/[0-9a-f]{64}\.[a-z0-9]{1,8}|models/[0-9a-f]{16}\.safetensors"
)
_MOST_CONTENTS_BYTES = 200_000_000
_AS_IN_A_NEW_FOLDER = """UPDATE settings SET fit = NULL, gallery = NULL;
    UPDATE jobs SET requested = finished + 1, error = NULL; DELETE FROM import_files; DELETE FROM imports;
    DELETE FROM label_studio_tasks; DELETE FROM label_studio_link;"""  # the project is the original's
_NAMES_OF_FILES = """SELECT digest || suffix FROM photos UNION ALL SELECT key FROM masks
    UNION ALL SELECT uid FROM settings UNION ALL SELECT file FROM models"""


@dataclass(frozen=True)
class BackupReport:
    path: Path
    photos: int
    failures: list[BadFile]  # originals and models that the catalog has lost, and so the backup lacks


def backup_name(folder: Path) -> str:
    return f"{folder.name} backup {date.today().isoformat()}.zip"


def copy_record(folder: Path, to: Path) -> None:
    """As it stands at one instant, whoever is writing. It leaves the folder exactly as it was."""
    path = folder.absolute() / RECORD_FILE
    if not path.is_file():
        raise ResightError(f"{folder} is not a Resight catalog: it has no {RECORD_FILE}.")
    # Without a write-ahead log no one has the record open, and a reader that is not `immutable` would leave one behind.
    mode = "mode=ro" if path.with_name(f"{RECORD_FILE}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True, timeout=60)) as record:
            record.execute("VACUUM INTO ?", [str(to)])
    except sqlite3.DatabaseError as error:
        raise ResightError(f"{path} could not be copied: {error}.") from error


def write_backup(of: Record, path: Path, progress: Progress = silent) -> BackupReport:
    """To a file, or into a folder. Originals and models never change or go, so the record's copy finds them all."""
    folder = of.path.parent
    path = path / backup_name(folder) if path.is_dir() else path
    _require_safe_to_write(folder, path)
    progress("Copying the record", 0, 1)
    with (
        tempfile.TemporaryDirectory() as scratch,
        writing_whole(path) as stream,
        zipfile.ZipFile(stream, "w") as zipped,
    ):
        copy_record(folder, record := Path(scratch, RECORD_FILE))
        photos, models = _prepared(record)
        zipped.write(record, RECORD_FILE, zipfile.ZIP_DEFLATED, 1)
        failures, originals, kept = [], Originals(folder), 0

        def add(file: Path, data: bytes) -> None:
            zipped.writestr(file.relative_to(folder).as_posix(), data)

        for done, (digest, suffix, name, deleted) in enumerate(photos):
            progress("Copying photos", done, len(photos))
            try:
                add(file := originals.path(digest, suffix), _original(file, digest, name))
                kept += not deleted
            except BadFile as error:
                failures += [] if deleted else [error]
        for model_id, deleted in models:
            if is_whole(folder, model_id):
                add(file := model_path(folder, model_id), file.read_bytes())
            elif not deleted:
                failures.append(BadFile(str(model_path(folder, model_id)), "this trained model is lost or damaged"))
        if (credit := folder / CREDIT_FILE).is_file():
            add(credit, credit.read_bytes())
        contents = {"format": FORMAT_VERSION, "catalog": folder.name, "files": zipped.namelist()}
        zipped.writestr(CONTENTS_FILE, json.dumps(contents), zipfile.ZIP_DEFLATED)
    return BackupReport(path, kept, failures)


class Backup:
    """One that is open for reading. Its members are known to be a catalog's files, and nothing else."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._damage_explained():
            open_file(path, str(path)).close()
            self._zipped = zipfile.ZipFile(path)
            try:
                self.catalog_name, self.files = self._contents()
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._zipped.close()

    def size_of(self, member: str) -> int:
        return self._zipped.getinfo(member).file_size

    @contextmanager
    def reading(self, member: str) -> Iterator[IO[bytes]]:
        """Damage shows once the member has been read to its end."""
        with self._damage_explained(), self._zipped.open(member) as stream:
            yield stream

    def extract(self, member: str, folder: Path) -> None:
        with writing_whole(folder / member) as file, self.reading(member) as stream:
            shutil.copyfileobj(stream, file)

    def extract_record(self, folder: Path) -> None:
        self.extract(RECORD_FILE, folder)
        with self._damage_explained(), closing(sqlite3.connect(folder / RECORD_FILE)) as record:
            if record.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                raise sqlite3.DatabaseError
            if record.execute("SELECT 1 FROM sqlite_master WHERE type = 'trigger'").fetchall():  # Resight makes none
                raise sqlite3.DatabaseError
            # Files are opened under these names, and a backup may come from anyone.
            names = (name for (name,) in record.execute(_NAMES_OF_FILES))
            if not all(re.fullmatch(r"[0-9a-f]+(\.[a-z0-9]+)?", name) for name in names):
                raise sqlite3.DatabaseError
            record.executescript(_AS_IN_A_NEW_FOLDER)

    def _contents(self) -> tuple[str, list[str]]:
        check_unpacked_size(self._zipped, str(self.path))
        names = self._zipped.namelist()
        if CONTENTS_FILE not in names or self.size_of(CONTENTS_FILE) > _MOST_CONTENTS_BYTES:
            raise ResightError(f"{self.path} is not a Resight backup: it has no {CONTENTS_FILE}.")
        contents = json.loads(self._zipped.read(CONTENTS_FILE))
        if contents["format"] > FORMAT_VERSION:
            raise ResightError(f"{self.path} was made by a newer Resight. Update Resight to open it.")
        files = [name for name in names if name != CONTENTS_FILE]
        if stray := [name for name in files if not _MEMBER.fullmatch(name)]:
            raise ResightError(f"{self.path} is refused: {stray[0]!r} in it is not one of a catalog's files.")
        if lost := {RECORD_FILE, *contents["files"]}.difference(files):
            raise ResightError(f"{self.path} is damaged: it has lost {min(lost)}. Use another copy.")
        return str(contents["catalog"]), files

    @contextmanager
    def _damage_explained(self) -> Iterator[None]:
        try:
            yield
        except BadFile as error:
            raise ResightError(str(error)) from error
        except ResightError:
            raise
        except Exception as error:  # each decompressor has its own ways to fail
            if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):  # the disk, not the file
                raise ResightError(f"{self.path} could not be unpacked: {error.strerror}.") from error
            raise ResightError(f"{self.path} is not a Resight backup, or is damaged. Use another copy.") from error


def restore_backup(path: Path, folder: Path, progress: Progress = silent, within: Path | None = None) -> None:
    """The folder appears complete or not at all. Its gallery is built when the catalog first catches up.

    The backup's settings may name no model on this computer outside `within`.
    """
    folder = folder.resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ResightError(f"{folder} is in use, and restoring overwrites nothing. Choose a new or empty folder.")
    with closing(Backup(path)) as backup:
        folder.parent.mkdir(parents=True, exist_ok=True)
        if (size := sum(map(backup.size_of, backup.files))) > (free := shutil.disk_usage(folder.parent).free):
            raise ResightError(f"{path} needs {size / 1e6:,.0f} MB, and {folder.parent} has {free / 1e6:,.0f} MB free.")
        with tempfile.TemporaryDirectory(prefix=".restoring-", dir=folder.parent) as scratch:
            backup.extract_record(unpacked := Path(scratch, "catalog"))
            if within:
                _require_models_within(unpacked / RECORD_FILE, within, path.name)
            others = [member for member in backup.files if member != RECORD_FILE]
            for done, member in enumerate(others):
                progress("Unpacking photos", done, len(others))
                backup.extract(member, unpacked)
            if folder.exists():
                folder.rmdir()
            unpacked.rename(folder)


def _require_models_within(path: Path, within: Path, name: str) -> None:
    with closing(sqlite3.connect(path)) as record:
        record.row_factory = sqlite3.Row
        settings = dict(record.execute("SELECT * FROM settings").fetchone() or {})
    for model in (Path(str(settings[each])) for each in settings.keys() & {"model", "segmenter"}):
        is_path = model.is_absolute() or ".." in model.parts or model.exists()  # rather than a name to download
        if is_path and not model.resolve().is_relative_to(within):
            raise ResightError(f"{name} uses the model {model}, which is outside {within}. Ask the host to restore it.")


def _require_safe_to_write(folder: Path, path: Path) -> None:
    if path.resolve().is_relative_to(folder.resolve()):
        raise ResightError(f"{path} is inside the catalog, and would be lost with it. Choose a place outside.")
    if path.exists():
        try:
            Backup(path).close()
        except ResightError as error:
            raise ResightError(
                f"{path} is not an earlier backup, so it is not overwritten. Choose another name."
            ) from error


def _prepared(path: Path) -> tuple[list[tuple[str, str, str, int]], list[tuple[str, int]]]:
    """Readies the record's copy for a folder without gallery, fits or uploads, and lists its photos and models.

    Deleted ones are listed too, so that undoing still works.
    """
    with closing(sqlite3.connect(path)) as record:
        record.executescript(_AS_IN_A_NEW_FOLDER)
        photos = record.execute("SELECT digest, suffix, file, deleted FROM photos").fetchall()
        models = record.execute("SELECT file, min(deleted) FROM models GROUP BY file").fetchall()
    return photos, models


def _original(path: Path, digest: str, name: str) -> bytes:
    data = read_file(path, name)
    if hashlib.sha256(data).hexdigest() != digest:
        raise BadFile(name, "the catalog's copy is damaged; import the original again")
    return data
