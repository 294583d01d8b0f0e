"""The photos inside an export: upright, so that all tools agree on their boxes, and without GPS unless asked."""

import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath

from PIL import ExifTags, Image

from annotations.formats.choices import EXACT
from annotations.formats.locations import without_coordinates
from annotations.formats.selection import Files, Selection
from reid_core.catalog.queries import Animal
from reid_core.errors import BadFile, ResightError
from reid_core.media import exif
from reid_core.media.encode import to_dated_jpeg, to_png
from reid_core.media.photo import Photo

_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd7\xff]")
_END, _SCAN, _COMMENT, _APPLICATIONS = 0xD9, 0xDA, 0xFE, range(0xE0, 0xF0)
_ABOUT_COLOUR = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


@dataclass(frozen=True)
class LeavingPhoto:
    name: str  # plain ASCII, and unique within the export even without its suffix
    animals: list[Animal]

    @property
    def id(self) -> int:
        return self.animals[0].photo_id


def keep_with_photos(selection: Selection, always: bool = False) -> None:
    if always or selection.choices.photos:
        path = selection.catalog.store.originals.path
        selection.keep(lambda animal: path(animal.digest, animal.suffix).is_file(), "its photo is lost")


def leaving_photos(selection: Selection) -> list[LeavingPhoto]:
    by_photo: dict[int, list[Animal]] = {}
    for animal in selection.animals:
        by_photo.setdefault(animal.photo_id, []).append(animal)
    photos, taken, repeats = [], set(), Counter[str]()
    for animals in by_photo.values():
        stem = plain = _plain_stem(animals[0].file)
        while stem.lower() in taken:
            repeats[plain] += 1
            stem = f"{plain}-{repeats[plain] + 1}"
        taken.add(stem.lower())
        photos.append(LeavingPhoto(stem + (".png" if animals[0].suffix == ".png" else ".jpg"), animals))
    return photos


def photo_files(selection: Selection, photos: dict[str, LeavingPhoto]) -> Files:
    """`photos` are by their paths in the export. Each is read only when it is written."""
    if not selection.choices.photos:
        selection.notes.append("The photos themselves are not included.")
        return {}
    return {path: _content(selection, photo.animals[0]) for path, photo in photos.items()}


@contextmanager
def needing_photo() -> Iterator[None]:
    try:
        yield
    except BadFile as error:
        raise ResightError(f"{error}. Import its original again, then repeat the export.") from error


def _plain_stem(file: str) -> str:
    stem = unicodedata.normalize("NFKD", without_coordinates(PurePosixPath(file.replace("\\", "/")).stem))
    plain = re.sub(r"[^A-Za-z0-9_-]+", "_", stem.encode("ascii", "ignore").decode()).strip("_-")[:80]
    return f"photo_{plain}".rstrip("_") if not plain or _WINDOWS_DEVICE.fullmatch(plain) else plain


def _content(selection: Selection, animal: Animal) -> Iterator[bytes]:
    with needing_photo():
        photo = selection.catalog.store.photo(animal)
        if photo.digest != animal.digest:
            raise BadFile(animal.file, "the catalog's copy is damaged")
        yield _upright(photo, keep_metadata=selection.choices.locations == EXACT)


def _upright(photo: Photo, keep_metadata: bool) -> bytes:
    if photo.suffix in (".jpg", ".png") and not _is_turned(photo):
        if keep_metadata:
            return photo.data
        if photo.suffix == ".jpg":
            return _bare_jpeg(photo)
    return to_png(photo.pixels()) if photo.suffix == ".png" else to_dated_jpeg(photo.pixels(), photo.taken)


def _is_turned(photo: Photo) -> bool:
    with Image.open(io.BytesIO(photo.data)) as image:
        return exif.pending_orientation(image, exif.read_exif(image, photo.data)) != 1


def _bare_jpeg(photo: Photo) -> bytes:
    """The same compressed pixels, which is lossless and quick. Of all else, only colour and the camera's time stay."""
    data, at, in_scan = photo.data, 2, False
    kept = [data[:2], _time_segment(photo.taken) if photo.taken else b""]
    while marker := _MARKER.search(data, at):
        start, kind = marker.start(), data[marker.start() + 1]
        if in_scan:
            kept.append(data[at:start])
        if kind == _END:  # a phone's further pictures follow, each with GPS of its own
            break
        at, in_scan = start + 2 + int.from_bytes(data[start + 2 : start + 4]), kind == _SCAN
        if kind not in (_COMMENT, *_APPLICATIONS) or data.startswith(_ABOUT_COLOUR, start + 4):
            kept.append(data[start:at])
    else:
        return to_dated_jpeg(photo.pixels(), photo.taken)
    return b"".join([*kept, bytes((0xFF, _END))])


def _time_segment(taken: str) -> bytes:
    tags = Image.Exif()
    tags.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken.replace("-", ":").replace("T", " ")
    content = tags.tobytes()
    return b"\xff\xe1" + (len(content) + 2).to_bytes(2) + content
