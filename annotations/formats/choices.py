"""What a person chooses for one export."""

from dataclasses import dataclass
from pathlib import Path

from reid_core.errors import ResightError
from reid_core.sources.options import DATE_ORDERS

OCCASIONS = ("day", "week", "month", "year")
LEFT, RIGHT, ANY_SIDE = "left", "right", "any"
SIDES = (LEFT, RIGHT, ANY_SIDE)
TYPED, ROUNDED, EXACT = "typed", "rounded", "exact"
LOCATIONS = (TYPED, ROUNDED, EXACT)
SPECIES, INDIVIDUALS = "species", "individuals"
CLASSES = (SPECIES, INDIVIDUALS)
GRADES = (1, 2, 3)


@dataclass(frozen=True)
class Choices:
    locations: str | None = None  # TYPED keeps what people wrote; only the other two give the camera's GPS
    occasion: str | Path = "day"  # one of OCCASIONS, or a table of date ranges
    dates: str | None = None  # how that table means 03/04/2024
    side: str | None = None  # with None, a capture history keeps to one side where it must
    min_quality: int | None = None
    min_distinctiveness: int | None = None
    species: str | None = None
    time_zone: str | None = None  # of the cameras' clocks
    classes: str = SPECIES  # of a training set
    photos: bool = True  # where the format carries them

    def __post_init__(self) -> None:
        for name, allowed in (
            ("locations", LOCATIONS),
            ("dates", DATE_ORDERS),
            ("side", SIDES),
            ("min_quality", GRADES),
            ("min_distinctiveness", GRADES),
            ("classes", CLASSES),
        ):
            if (value := getattr(self, name)) not in (None, *allowed):
                raise ResightError(f"{name} cannot be {value!r}. Choose one of: {', '.join(map(str, allowed))}.")

    @property
    def keeps_typed_locations(self) -> bool:
        """Rounding would be pointless beside a place's name or its typed coordinates."""
        return self.locations in (TYPED, EXACT)

    @property
    def gives_coordinates(self) -> bool:
        return self.locations in (ROUNDED, EXACT)
