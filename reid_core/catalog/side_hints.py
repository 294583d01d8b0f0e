"""Keeps a side model in step with the record, so that a corrected side teaches the very next suggestion."""

import threading

from reid_core.arrays import Floats
from reid_core.catalog.store import Store, feature_shelves
from reid_core.learning.sides import SideModel, learn_sides
from reid_core.methods import Description
from reid_core.methods.embedding import Embedding

MOST_EXAMPLES = 300


class SideHints:
    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._seen: object = None
        self._leans: dict[tuple[str, str], Floats] = {}
        self._model: SideModel | None = None

    def suggest(self, description: Description) -> str | None:
        with self._lock:
            if (now := self._store.record.revision) != self._seen:
                self._learn()
                self._seen = now
            return self._model.suggest(description[Embedding.name].lean) if self._model else None

    def _learn(self) -> None:
        store, settings = self._store, self._store.record.settings
        # Corrected animals have the highest versions, and come first.
        sql = (
            "SELECT key, side FROM live_animals WHERE side IN ('left', 'right') ORDER BY version DESC, id DESC LIMIT ?"
        )
        sides = dict(map(tuple, store.record.rows(sql, MOST_EXAMPLES)))
        leans = {key: self._leans[settings.model, key] for key in sides if (settings.model, key) in self._leans}
        stored = store.features(feature_shelves(settings)[Embedding.name], sides.keys() - leans.keys())
        leans |= {key: features.lean for key, features in stored.items()}
        self._leans = {(settings.model, key): lean for key, lean in leans.items()}
        self._model = learn_sides(list(leans.values()), [sides[key] for key in leans])
