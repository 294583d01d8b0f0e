"""A model that learns from a catalog's corrections, and is not a way of comparing animals."""

from abc import abstractmethod
from typing import Any

from reid_core.catalog.store import Store
from reid_core.learning.training.watching import Run, Trained
from reid_core.recipes import Trainable


class Teacher(Trainable):
    @classmethod
    @abstractmethod
    def require_ready(cls, store: Store) -> None:
        """Raises at once if there is too little to learn from, and says how much is needed."""

    @classmethod
    @abstractmethod
    def teach(cls, store: Store, recipe: Any, run: Run) -> Trained: ...
