"""Puts a camera's wrong clock right. Dates stay naive, so the computer's time zone plays no part."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import partial

from reid_core.errors import BadFile, ResightError
from reid_core.media.photo import Photo
from reid_core.sources.entry import Entry
from reid_core.sources.member import with_slashes
from reid_core.sources.trees import folded

Shifts = Sequence[tuple[str, int]]


def camera_of(entry: Entry) -> str | None:
    return entry.camera or (entry.member.header().camera if entry.member else None)


def with_clocks_shifted(entries: Sequence[Entry], shifts: Shifts) -> list[Entry]:
    """Shifts that apply to the same photo add up."""
    seconds = [0] * len(entries)
    for name, amount in shifts:
        for position in _meant(entries, name):
            seconds[position] += amount
    return [_shifted(entry, shift) if shift else entry for entry, shift in zip(entries, seconds, strict=True)]


def _meant(entries: Sequence[Entry], name: str) -> Sequence[int]:
    """The photos in a folder of this name, or else those of the camera."""
    key = folded(with_slashes(name).strip("/ "))
    if not key:
        return range(len(entries))
    if in_folder := [at for at, entry in enumerate(entries) if f"/{key}/" in folded(f"/{entry.file}")]:
        return in_folder
    cameras = list(map(camera_of, entries))
    if by_camera := [at for at, camera in enumerate(cameras) if camera and folded(camera) == folded(name.strip())]:
        return by_camera
    known = ", ".join(sorted(set(filter(None, cameras)))) or "none"
    raise ResightError(f'No camera or folder is called "{name}", so its clock cannot be shifted. Cameras: {known}.')


def _shifted(entry: Entry, seconds: int) -> Entry:
    load = partial(_load_shifted, entry.load, seconds)
    return replace(entry, load=load, date=shifted(entry.date, seconds, entry.file), clock_shift=seconds)


def _load_shifted(load: Callable[[], Photo], seconds: int) -> Photo:
    photo = load()
    return replace(photo, taken=shifted(photo.taken, seconds, photo.name))


def shifted(when: str | None, seconds: int, file: str) -> str | None:
    """A date without a time moves by whole days only."""
    try:
        if when and "T" not in when:
            return (date.fromisoformat(when) + timedelta(days=int(seconds / 86400))).isoformat()
        return when and (datetime.fromisoformat(when) + timedelta(seconds=seconds)).isoformat()
    except OverflowError as error:
        raise BadFile(file, f"its date, {when}, cannot be shifted that far") from error
