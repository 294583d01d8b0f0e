"""The original photos, kept by content hash and never changed."""

import os
import uuid
from pathlib import Path

from reid_core.errors import ResightError
from reid_core.media.photo import Photo, read_photo


def write_whole(path: Path, data: bytes) -> None:
    """The file appears complete or not at all."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    except OSError as error:
        if partial.exists():
            partial.unlink()
        raise ResightError(f"{path} could not be written: {error.strerror}.") from error


class Originals:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "photos"

    def path(self, digest: str, suffix: str) -> Path:
        return self._folder / digest[:2] / f"{digest}{suffix}"

    def keep(self, photo: Photo) -> None:
        """Also mends a copy that was lost or damaged."""
        path = self.path(photo.digest, photo.suffix)
        if not path.is_file() or path.read_bytes() != photo.data:
            write_whole(path, photo.data)

    def read(self, digest: str, suffix: str, name: str) -> Photo:
        return read_photo(self.path(digest, suffix), name)
