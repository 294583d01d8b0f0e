"""The animals of one export, with a count of those that were left out and why."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TypeAlias

from annotations.formats.choices import EXACT, LEFT, RIGHT, ROUNDED, TYPED, Choices
from annotations.formats.locations import without_coordinates
from annotations.formats.positions import Position, positions
from reid_core import Catalog, ResightError
from reid_core.catalog import sightings
from reid_core.catalog.queries import Animal
from reid_core.geometry import Size
from reid_core.progress import Progress, silent
from reid_core.wording import counted

Files: TypeAlias = dict[str, Iterable[bytes]]  # by relative path, the main table first; best made while it is written

DECIMALS = 1  # of a rounded degree: about 11 km
ROUNDING_METRES = 7850  # from the middle of such a cell to its corner, at the equator
_LOCATIONS_IN_WORDS = {
    None: "without locations",
    TYPED: "with locations as people typed them, but not the cameras' GPS",
    ROUNDED: "with locations rounded to 0.1° (about 11 km)",
    EXACT: "with exact locations",
}


@dataclass(frozen=True)
class Report:
    animals: int
    individuals: int
    left_out: dict[str, int]  # animals, by the first reason that applied
    individuals_left_out: int
    locations: str | None
    notes: tuple[str, ...]

    @property
    def contents(self) -> str:
        counts = f"{counted(self.animals, 'animal')} of {counted(self.individuals, 'individual')}"
        return f"{counts}, {_LOCATIONS_IN_WORDS[self.locations]}"

    @property
    def omissions(self) -> list[str]:
        lines = [f"Left out {counted(number, 'animal')}: {reason}." for reason, number in self.left_out.items()]
        if self.individuals_left_out:
            lines.append(f"That leaves out {counted(self.individuals_left_out, 'individual')} altogether.")
        return lines or ["No animal was left out."]


class Selection:
    """Starts with what the side and grade filters let through. A format narrows it, and notes what it did."""

    def __init__(self, catalog: Catalog, choices: Choices, suffix: str = "", progress: Progress = silent) -> None:
        self.catalog, self.choices, self.progress = catalog, choices, progress
        self.suffix = suffix  # of the path that is written
        self.recorded = self.animals = catalog.animals()
        self.left_out: Counter[str] = Counter()
        self.notes: list[str] = []
        self._apply_filters()

    def keep(self, test: Callable[[Animal], object], reason: str) -> None:
        kept = [animal for animal in self.animals if test(animal)]
        if dropped := len(self.animals) - len(kept):
            self.left_out[reason] += dropped
        self.animals = kept

    def keep_named(self) -> None:
        self.keep(lambda animal: animal.individual or not animal.unidentifiable, "unidentifiable")
        self.keep(lambda animal: animal.individual, "no name")
        if flagged := sum(1 for animal in self.animals if animal.flag):
            self.notes.append(f"The names of {counted(flagged, 'animal')} are flagged and wait under To check.")

    def keep_dated(self) -> None:
        self.keep(lambda animal: animal.date, "no date")

    def require_any(self) -> None:
        if not self.animals:
            reasons = self.report().omissions if self.recorded else ["The catalog has no animals."]
            raise ResightError(" ".join(["There is nothing to export.", *reasons]))

    def require_coordinates(self, format_title: str) -> None:
        if not self.choices.gives_coordinates:
            raise ResightError(
                f"{format_title} needs coordinates, which are left out unless you ask for them: locations endanger"
                " animals. Choose rounded or exact locations (--locations rounded, or --locations exact)."
            )

    @cached_property
    def exact_positions(self) -> dict[int, Position]:
        """By photo id; none unless coordinates were asked for. Whatever is written goes through `shown`."""
        return positions(self.catalog.record, self.recorded) if self.choices.gives_coordinates else {}

    def shown(self, position: Position) -> Position:
        decimals = DECIMALS if self.choices.locations == ROUNDED else 7
        return round(position[0], decimals) + 0.0, round(position[1], decimals) + 0.0  # adding 0.0 turns -0.0 into 0.0

    def position(self, animal: Animal) -> Position | None:
        return self.shown(found) if (found := self.exact_positions.get(animal.photo_id)) else None

    def place(self, animal: Animal) -> str:
        return (animal.place or "") if self.choices.keeps_typed_locations else ""

    def text(self, typed: str | None) -> str:
        """Without any coordinates in it, unless those may leave."""
        return (typed or "") if self.choices.keeps_typed_locations else without_coordinates(typed or "")

    @cached_property
    def photo_sizes(self) -> dict[int, Size]:
        rows = self.catalog.record.rows("SELECT id, width, height FROM photos")
        return {photo_id: (width, height) for photo_id, width, height in rows}

    def report(self) -> Report:
        kept, known = (len({each.individual_id for each in some} - {None}) for some in (self.animals, self.recorded))
        notes = tuple(self.notes)
        return Report(len(self.animals), kept, dict(self.left_out), known - kept, self.choices.locations, notes)

    def _apply_filters(self) -> None:
        choices = self.choices
        if choices.side in (LEFT, RIGHT):
            self.keep(lambda animal: animal.side, "side not recorded")
            self.keep(lambda animal: animal.side == choices.side, f"not the {choices.side} side")
        if choices.min_quality:
            self._keep_graded("quality", lambda animal: animal.quality, choices.min_quality)
        if choices.min_distinctiveness:
            # The marks are the individual's, so that its best grade stands for all its photos.
            graded = sorted(
                (each.distinctiveness, each.individual_id or 0) for each in self.recorded if each.distinctiveness
            )
            best: dict[int | None, int] = {individual: grade for grade, individual in graded}
            self._keep_graded(
                "distinctiveness",
                lambda animal: best.get(animal.individual_id, animal.distinctiveness),
                choices.min_distinctiveness,
            )

    def _keep_graded(self, name: str, grade: Callable[[Animal], int | None], least: int) -> None:
        self.keep(grade, f"{name} not graded")
        self.keep(lambda animal: (grade(animal) or 0) >= least, f"{name} below {least}")


def moment(animal: Animal) -> datetime:
    """Of a dated animal, by the camera's clock. A plain date counts as its midnight."""
    assert animal.date
    return sightings.moment(animal.date)


def has_time(animal: Animal) -> bool:
    return len(animal.date or "") > len("2024-03-31")
