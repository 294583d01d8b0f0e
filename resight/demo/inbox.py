"""Uploads on their way to a visit.

Gradio's own cache files them by content and serves them to anyone. Here each has a random name, belongs to the first
visit that claims it, is never served, and is deleted as it is read.
"""

import secrets
import shutil
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from reid_core.errors import BadFile, ResightError
from reid_core.media.photo import Photo, open_photo
from resight.demo.limits import Limits

MB = 10**6
UNCLAIMED_SECONDS = 60


@dataclass
class _Upload:
    name: str
    size: int
    refusal: str | None
    session: str | None = None
    arrived: float = field(default_factory=time.monotonic)


class Inbox:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self.folder, self._limits = folder, limits
        self._uploads: dict[str, _Upload] = {}  # by path
        self._lock = threading.Lock()
        folder.mkdir()

    @property
    def too_large(self) -> str:
        return f"the demo takes photos of up to {self._limits.upload_mb} MB; send a smaller copy"

    def put(self, name: str, stream: BinaryIO, size: int) -> str:
        if size > self._limits.upload_mb * MB:
            return self.refuse(name, self.too_large)
        with self._lock:
            held = sum(upload.size for upload in self._uploads.values())
        if held > 2 * self._limits.queue * self._limits.upload_mb * MB:
            return self.refuse(name, "too many photos are waiting just now; try again in a minute")
        path = self._register(_Upload(name, size, None))
        with Path(path).open("wb") as file:
            shutil.copyfileobj(stream, file)
        return path

    def refuse(self, name: str, cause: str) -> str:
        """The visitor is told when the upload is read, like any other fault of a file."""
        return self._register(_Upload(name, 0, cause))

    def claim(self, path: str, session: str) -> bool:
        with self._lock:
            if (upload := self._uploads.get(path)) and upload.session is None:
                upload.session = session
            return upload is not None and upload.session == session

    def take(self, path: str, session: str) -> Photo:
        """The original bytes."""
        with self._lock:
            upload = self._uploads.get(path)
            if upload is None or upload.session != session:
                raise ResightError("That photo is no longer here. Send it again.")
            del self._uploads[path]
        if upload.refusal:
            raise BadFile(upload.name, upload.refusal)
        data = Path(path).read_bytes()
        Path(path).unlink()
        photo, most = open_photo(data, upload.name), self._limits.megapixels
        if photo.width * photo.height > most * 10**6:
            raise BadFile(photo.name, f"the demo takes photos of up to {most} megapixels; send a smaller copy")
        return photo

    def discard(self, session: str | None) -> None:
        """A visit's uploads, or with None those that no visit claimed in time."""
        latest = time.monotonic() - (UNCLAIMED_SECONDS if session is None else 0)
        with self._lock:
            for path, upload in list(self._uploads.items()):
                if upload.session == session and upload.arrived <= latest:
                    del self._uploads[path]
                    Path(path).unlink(missing_ok=True)

    def _register(self, upload: _Upload) -> str:
        path = str(self.folder / secrets.token_hex(16))
        with self._lock:
            self._uploads[path] = upload
        return path
