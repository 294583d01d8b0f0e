"""The ways of comparing two animals. A new one needs its file and a line in this table."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from reid_core.errors import ResightError
from reid_core.methods.base import Method
from reid_core.methods.blotches import Blotches
from reid_core.methods.embedding import Embedding
from reid_core.methods.patches.method import Patches
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Chip

METHODS: dict[str, type[Method]] = {
    Embedding.name: Embedding,
    Patches.name: Patches,
    Blotches.name: Blotches,
}
FUSION = "fusion"

Description: TypeAlias = dict[str, Any]  # each method's features of one animal, by the method's name


def describe(chip: Chip, settings: Settings) -> Description:
    return {name: method(settings).describe(chip) for name, method in METHODS.items()}


def methods_named(choice: str) -> Sequence[str]:
    if choice == FUSION:
        return list(METHODS)
    if choice not in METHODS:
        raise ResightError(f"There is no method {choice!r}. Choose one of: {', '.join([FUSION, *METHODS])}.")
    return [choice]
