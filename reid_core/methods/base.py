"""The one interface behind every way of comparing two animals."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from reid_core.arrays import Floats
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Chip

# Each is a frozen dataclass of arrays, which is what the gallery and the fit files store.
Features = TypeVar("Features")  # of one animal, whatever the fit
State = TypeVar("State")  # fitted to a catalog
Entry = TypeVar("Entry")  # one animal's features under one fit

SMALLEST_BLOCK = 256  # rows


@dataclass(frozen=True, eq=False)
class Vector:
    vector: Floats


@dataclass(frozen=True, eq=False)
class NothingToFit:
    pass


@dataclass(frozen=True, eq=False)
class View:
    """The gallery as one search sees it: for each row, whose it is now and whether it may be returned."""

    individuals: NDArray[np.int64]
    allowed: NDArray[np.bool_]
    # A method's name and some rows -> their entries, for a method that cannot hold a large gallery in memory.
    stored: Callable[[str, list[int]], Mapping[int, Any]] = lambda method, rows: {}


@dataclass(frozen=True, eq=False)
class Scores:
    signals: Floats  # gallery rows x the method's signals; higher is more alike
    workings: Any = None  # whatever the method needs to rescore and explain


@dataclass(frozen=True, eq=False)
class Explanation:
    """Heatmaps cover a whole chip at any resolution, from 0 to 1. Points are fractions of its width and height."""

    query_heat: Floats
    candidate_heat: Floats
    alike: Callable[[float, float], Floats]  # a point on the query -> heat on the candidate
    pairs: Floats = field(
        default_factory=lambda: np.zeros((0, 4), np.float32)
    )  # query x, y, candidate x, y; best first


class Method(ABC, Generic[Features, State, Entry]):
    """Immutable: `using` and `enrolled` return a copy, so a search is never disturbed by a change."""

    name: ClassVar[str]
    title: ClassVar[str]
    version: ClassVar[int]  # raised whenever stored arrays change their meaning
    features_type: ClassVar[type]
    state_type: ClassVar[type]
    entry_type: ClassVar[type]
    default_weights: ClassVar[tuple[float, ...]]  # in the fusion, one for each signal
    weight_spreads: ClassVar[tuple[float, ...]]  # how far a catalog may be expected to move each weight
    reads_pattern: ClassVar[bool] = False
    learns_from_names: ClassVar[bool] = False  # if so, validation refits it in each fold

    state: State

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @classmethod
    def why_not(cls, settings: Settings) -> str | None:
        """Why a catalog with these settings cannot use it, if it cannot."""
        return None

    @classmethod
    def edition(cls, settings: Settings) -> int | str:
        """Changes whenever stored features lose their meaning."""
        return cls.version

    @abstractmethod
    def describe(self, chip: Chip) -> Features: ...

    @abstractmethod
    def fit(self, features: Sequence[Features], individuals: NDArray[np.int64]) -> State: ...

    @abstractmethod
    def encode(self, features: Features) -> Entry: ...

    @abstractmethod
    def retrieve(self, query: Features, view: View) -> Scores:
        """Scores for every row of the gallery."""

    def rescore(self, scores: Scores, shortlist: NDArray[np.int64], view: View) -> Scores:
        """A closer and slower look at the best rows."""
        return scores

    @abstractmethod
    def explain(self, query: Chip, candidate: Chip, scores: Scores, row: int) -> Explanation:
        """Where the score of one row came from."""

    def using(self, state: State) -> Self:
        """This method with a fit and an empty gallery."""
        fitted = type(self)(self.settings)
        fitted.state = state
        return fitted

    @abstractmethod
    def enrolled(self, entries: Sequence[Entry]) -> Self:
        """This method with more gallery rows."""


class VectorMethod(Method[Features, State, Vector]):
    """For a method whose entries are one vector each. They lie in blocks, so that adding a row copies few others."""

    entry_type = Vector
    blocks: tuple[Floats, ...] = ()

    def enrolled(self, entries: Sequence[Vector]) -> Self:
        grown = copy.copy(self)
        tail = [self.blocks[-1]] if self.blocks and len(self.blocks[-1]) < SMALLEST_BLOCK else []
        block = np.vstack([*tail, *(entry.vector for entry in entries)])
        grown.blocks = (*self.blocks[: len(self.blocks) - len(tail)], block)
        return grown

    def vector(self, row: int) -> Floats:
        starts = np.cumsum([0, *map(len, self.blocks)])
        block = int(np.searchsorted(starts, row, "right")) - 1
        return self.blocks[block][row - starts[block]]


def unit(vectors: np.ndarray) -> Floats:
    return (vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)).astype(np.float32, copy=False)


def stretched(heat: np.ndarray, floor: float = 0.0) -> Floats:
    """From `floor` (0) to the highest value (1)."""
    return (np.maximum(heat - floor, 0) / max(float(heat.max()) - floor, 1e-9)).astype(np.float32)
