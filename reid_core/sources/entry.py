"""One photo to import, with what its source says about it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from reid_core.errors import BadFile
from reid_core.media.photo import Photo

NOT_KNOWN = frozenset({"", "unknown", "na", "n/a", "nan", "none", "null", "?", "-"})  # for sides and dates, not names
SIDES = {"l": "left", "left": "left", "r": "right", "right": "right"}


@dataclass(frozen=True)
class Entry:
    file: str  # the name it came with
    load: Callable[[], Photo] = field(repr=False, compare=False)  # thread-safe; raises BadFile naming `file`
    individual: str | None = None
    species: str | None = None
    side: str | None = None
    encounter: str | None = None
    date: str | None = None  # ISO date or naive datetime
    role: str | None = None  # None only where the source has no role column
    extra: Mapping[str, str] = field(default_factory=dict)


def failing(file: str, cause: str) -> Callable[[], Photo]:
    """A `load` for a file already known to be bad, so that it is reported with the rest of its batch."""

    def load() -> Photo:
        raise BadFile(file, cause)

    return load
