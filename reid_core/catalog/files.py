"""The original photos, kept by content hash and never changed."""

from pathlib import Path

from reid_core.files import write_whole
from reid_core.media.photo import Photo, read_photo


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
