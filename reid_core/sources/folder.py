"""Folders of photos: which files count, and what their paths say."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePath

from reid_core.errors import ResightError
from reid_core.media.formats import PHOTO_SUFFIXES, UNSUPPORTED_SUFFIXES
from reid_core.media.photo import Photo, read_photo
from reid_core.media.video_formats import is_clip
from reid_core.sources.entry import SIDES, Entry

_SYSTEM_FOLDERS = frozenset({"__MACOSX", "$RECYCLE.BIN", "System Volume Information", "@eaDir", "lost+found"})


def is_hidden(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name in _SYSTEM_FOLDERS


def is_image(path: PurePath) -> bool:
    """Includes image types that cannot be read, so that they are reported rather than lost."""
    return path.suffix.lower() in PHOTO_SUFFIXES | UNSUPPORTED_SUFFIXES


def photos_under(path: Path, clips: bool = False) -> list[Path]:
    """A folder's photos at any depth, sorted, and its clips too if asked."""
    return [file for file in _walk(path, frozenset()) if is_image(file) or (clips and is_clip(file))]


def read_folder(root: Path) -> list[Entry]:
    paths = (path.relative_to(root) for path in photos_under(root))
    return [
        entry_in_folders(path.as_posix(), path.parts[:-1], partial(read_photo, root / path, path.as_posix()))
        for path in paths
    ]


def entry_in_folders(file: str, folders: Sequence[str], load: Callable[[], Photo]) -> Entry:
    """The first folder below the root names the individual; a deeper one may give the side."""
    side = next(filter(None, map(folder_side, folders[1:])), None)
    return Entry(file, load, individual=(folders[0].strip() or None) if folders else None, side=side)


def folder_side(name: str) -> str | None:
    return SIDES.get(name.strip().lower())


def _walk(folder: Path, ancestors: frozenset[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in ancestors:  # a link back up the tree
        return
    try:
        for child in sorted(child for child in folder.iterdir() if not is_hidden(child.name)):
            if child.is_dir():
                yield from _walk(child, ancestors | {real})
            else:
                yield child
    except OSError as error:
        raise ResightError(f"{folder}: the folder cannot be read ({error.strerror})") from error
