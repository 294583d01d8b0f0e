"""What grouping and picking need to know of an animal, from its stored features."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import Animal
from reid_core.catalog.side_hints import SideHints
from reid_core.geometry import Origin
from reid_core.methods import Description
from reid_core.methods.embedding import Embedding
from reid_core.methods.patches.method import Patches
from reid_core.photo_quality import Quality, quality_of
from reid_core.progress import Progress

READ_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class Look:
    vector: np.ndarray
    quality: Quality
    side: str | None  # a suggestion


def looks_of(catalog: Catalog, animals: Sequence[Animal], progress: Progress) -> dict[str, Look]:
    """By key. An animal whose features and original are both lost is left out."""
    looks, sides = {}, SideHints(catalog.store)
    for start in range(0, len(animals), READ_AT_ONCE):
        progress("Looking over the photos", start, len(animals))
        batch = animals[start : start + READ_AT_ONCE]
        descriptions = catalog.store.descriptions(batch, catalog.settings)
        for animal in batch:
            if described := descriptions.get(animal.key):
                vector = described[Embedding.name].vector.astype(np.float16)
                looks[animal.key] = Look(vector, _quality(animal, described), sides.suggest(described))
    return looks


def _quality(animal: Animal, description: Description) -> Quality:
    body = description[Patches.name]
    grey, mask = (cv2.imdecode(each, cv2.IMREAD_GRAYSCALE) for each in (body.jpeg, body.mask_png))
    doubted = animal.origin != Origin.ROUGH and not animal.mask_checked
    return quality_of(grey, mask > 0, animal.box.area * float((mask > 0).mean()), animal.confidence if doubted else 1)
