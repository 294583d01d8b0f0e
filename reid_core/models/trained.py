"""A network that a catalog has trained on its own animals."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class TrainedModel:
    name: str  # of what it serves, such as a method
    id: str  # changes with its weights
    network: Callable[[], Any] = field(compare=False, repr=False)  # loaded on the first call
    seen: Callable[[], frozenset[str]] = field(default=frozenset, compare=False, repr=False)  # digests of its photos
