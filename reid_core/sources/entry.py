"""One photo to import, with what its source says about it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from reid_core.errors import BadFile
from reid_core.media.photo import Photo
from reid_core.sources.member import Member

NOT_KNOWN = frozenset({"", "unknown", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "?", "-"})  # never for names
SIDES = {"l": "left", "left": "left", "r": "right", "right": "right"}
PHOTO_LABELS = ("encounter", "date", "place")  # which hold for every animal of a photo
LABELS = ("individual", "species", "side", "sex", *PHOTO_LABELS, "notes", "quality", "distinctiveness")


@dataclass(frozen=True, slots=True)
class Outline:
    """Where a source says that an animal is: by a mask's runs or polygons if it has any, else by its box."""

    box: tuple[float, ...] | None = None  # x, y, width, height
    polygons: tuple[tuple[float, ...], ...] = ()  # x, y, x, y...
    runs: str | tuple[int, ...] | None = None  # COCO's RLE, over `canvas`
    canvas: tuple[int, int] | None = None  # the size of the picture it was drawn on, if stated
    fractions: bool = False  # of the picture, rather than pixels
    unturned: tuple[int, ...] = ()  # the EXIF orientations that its maker did not apply
    confidence: float = 1.0
    species: str | None = None

    @property
    def has_mask(self) -> bool:
        return bool(self.polygons or self.runs)


@dataclass(frozen=True)
class Entry:
    """Several may share a `member`, each naming one of its animals by an outline."""

    file: str  # the name it came with
    load: Callable[[], Photo] = field(repr=False, compare=False)  # thread-safe; raises BadFile naming `file`
    individual: str | None = None
    species: str | None = None
    side: str | None = None
    encounter: str | None = None
    date: str | None = None  # ISO date or naive datetime
    role: str | None = None  # None only where the source has no role column
    extra: Mapping[str, str] = field(default_factory=dict)
    place: str | None = None
    notes: str | None = None
    sex: str | None = None
    quality: int | None = None
    distinctiveness: int | None = None
    location: tuple[float, float] | None = field(default=None, repr=False)  # latitude, longitude
    former_file: str | None = None  # the name that it had before an export renamed it, and takes again
    camera: str | None = None  # only where the source names it
    clock_shift: int = 0  # seconds, which `date` and `load` have had added
    flag: str | None = None  # why its animals need a look
    outlines: tuple[Outline, ...] | None = None  # None: the detector looks; empty: the photo is blank
    member: Member | None = field(default=None, repr=False, compare=False)  # None if the file is missing

    @property
    def is_wanted(self) -> bool:
        return self.role in (None, "gallery")

    def dated(self, taken: str | None) -> str | None:
        """The source's date comes before the camera's, which adds its time of day if the two agree."""
        return taken if taken and taken.startswith(self.date or "") else self.date

    def held_by(self, member: Member, file: str) -> "Entry":
        return replace(self, file=file, load=partial(member.load, file), member=member)

    def failed(self, cause: str) -> "Entry":
        return replace(self, load=failing(self.file, cause))

    def named(self, names: list[str]) -> "Entry":
        """Several names without a box each are left for a person to give out."""
        if len(names) < 2:
            return replace(self, individual=names[0] if names else None)
        listed = ", ".join(names)
        flag = f"The photo came with several names ({listed}); give each to its animal."
        return replace(self, individual=None, flag=flag, extra={**self.extra, "names in photo": listed})


def failing(file: str, cause: str) -> Callable[[], Photo]:
    """A `load` for a file already known to be bad, so that it is reported with the rest of its batch."""
    return partial(_fail, file, cause)


def listed_entry(file: str) -> Entry:
    """Of a photo that is yet to be looked for."""
    return Entry(file, unlocated)


def unlocated() -> Photo:
    raise LookupError("The entry's photo has not been looked for.")


def _fail(file: str, cause: str) -> Photo:
    raise BadFile(file, cause)
