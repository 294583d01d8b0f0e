"""The slow part of an import: from a photo to its animals' masks and features. It needs no catalog."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

from reid_core.errors import BadFile
from reid_core.geometry import Region
from reid_core.media.photo import Photo
from reid_core.methods import Description, describe
from reid_core.parallel import in_parallel
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Frame
from reid_core.sources import Entry
from reid_core.sources.animals import animals_of

Item = TypeVar("Item")
Context = TypeVar("Context")


class Described(NamedTuple):
    region: Region
    features: Description
    species: str | None  # as a detector gave it


@dataclass(frozen=True, eq=False)
class Case:
    photo: Photo
    entries: list[Entry]  # those whose animals are new
    is_crop: bool


Findings = list[list[Described]] | BadFile  # for each entry


class Examiner(Protocol):
    def __call__(
        self, prepare: Callable[[Item], tuple[Context, Case | None]], items: Sequence[Item], settings: Settings
    ) -> Iterator[tuple[Context, Findings]]:
        """In the items' order. `prepare` runs in this process, on a few items at a time."""


def examine(case: Case | None, settings: Settings) -> Findings:
    try:
        found = animals_of(case.entries, Frame(case.photo), settings, case.is_crop) if case else []
    except BadFile as error:
        return error
    return [[Described(chip.region, describe(chip, settings), species) for chip, species in each] for each in found]


def examine_here(
    prepare: Callable[[Item], tuple[Context, Case | None]], items: Sequence[Item], settings: Settings
) -> Iterator[tuple[Context, Findings]]:
    def one(item: Item) -> tuple[Context, Findings]:
        context, case = prepare(item)
        return context, examine(case, settings)

    return in_parallel(one, items)
