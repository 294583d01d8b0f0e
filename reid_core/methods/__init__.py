"""The ways of comparing two animals. A new one needs its file and a line in this table."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from reid_core.errors import ResightError
from reid_core.methods.base import Method
from reid_core.methods.blotches import Blotches
from reid_core.methods.catla.method import Catla
from reid_core.methods.embedding import Embedding
from reid_core.methods.fin_curve.method import FinCurve
from reid_core.methods.fin_network.method import FinEmbedding
from reid_core.methods.fisher.method import Fisher
from reid_core.methods.patch_triplet.method import PatchTriplet
from reid_core.methods.patches.method import Patches
from reid_core.methods.pattern_softmax.method import PatternSoftmax
from reid_core.methods.trained import TrainedMethod
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Chip

METHODS: dict[str, type[Method]] = {
    Embedding.name: Embedding,
    Patches.name: Patches,
    Blotches.name: Blotches,
    Catla.name: Catla,
    PatternSoftmax.name: PatternSoftmax,
    Fisher.name: Fisher,
    PatchTriplet.name: PatchTriplet,
    FinCurve.name: FinCurve,
    FinEmbedding.name: FinEmbedding,
}
FUSION = "fusion"

Description: TypeAlias = dict[str, Any]  # each method's features of one animal, by the method's name


def trained_methods() -> dict[str, type[TrainedMethod]]:
    return {name: method for name, method in METHODS.items() if issubclass(method, TrainedMethod)}


def methods_in(settings: Settings) -> dict[str, type[Method]]:
    """Those that a catalog with these settings can use."""
    return {name: method for name, method in METHODS.items() if method.why_not(settings) is None}


def describe(chip: Chip, settings: Settings, names: Iterable[str] | None = None) -> Description:
    return {name: METHODS[name](settings).describe(chip) for name in (methods_in(settings) if names is None else names)}


def require_method(choice: str, settings: Settings) -> None:
    if choice not in (FUSION, *METHODS):
        raise ResightError(f"There is no method {choice!r}. Choose one of: {', '.join([FUSION, *METHODS])}.")
    if choice != FUSION and (reason := METHODS[choice].why_not(settings)):
        raise ResightError(reason)
