"""Brings the gallery in line with the record. Running it again after a crash, at any point, is safe."""

from collections.abc import Callable, Iterator, Sequence

from reid_core.catalog import queries
from reid_core.catalog.fits import StoredFit
from reid_core.catalog.journal import READING
from reid_core.catalog.queries import Animal, Identity
from reid_core.catalog.store import Shelves, Store, entry_shelves, feature_shelves
from reid_core.learning.fitting import fit_matcher
from reid_core.learning.splits import Example
from reid_core.matching.matcher import Entries, Matcher
from reid_core.models.hub import model_folder
from reid_core.parallel import in_parallel
from reid_core.profiles import Settings
from reid_core.progress import Progress, silent

REFIT_DRIFT = 0.2
MOST_FITTED = 2000
BATCH = 128


def refresh(
    store: Store,
    progress: Progress = silent,
    settings: Settings | None = None,
    switch: Callable[[], None] = lambda: None,
) -> None:
    """With other `settings` than the record's, it builds aside, and `switch` records them when all is ready."""
    with store.writer_lock:
        settings, animals = settings or store.record.settings, queries.identities(store.record)
        named = [animal for animal in animals if animal.individual_id]
        features = feature_shelves(settings)
        for batch in _missing(store, features, animals, "Describing animals", progress):
            model_folder(settings.model, progress)
            store.write(features, store.descriptions(batch, settings))
        wanted = dict.fromkeys(features.values(), animals)
        active = store.active_fit(settings) if named else None
        if named and (active is None or active.drift(named) >= _most_drift(store)):
            active = _refit(store, named, settings, progress)
        if active:
            matcher, entries = Matcher.empty(settings, active.fit), entry_shelves(active.id, settings)
            for batch in _missing(store, entries, named, "Indexing", progress):
                store.write(entries, encode(store, matcher, batch, settings))
            wanted |= dict.fromkeys(entries.values(), named)
        with store.record.transaction():  # a new fit takes over here, at once
            switch()
            store.record.rows("UPDATE settings SET fit = ?", active and active.id)
        store.fits.keep_only(active.id if active else None)
        for name in store.gallery.names() - {shelf.name for shelf in wanted}:
            store.gallery.drop(name)
        # Read again: an import beside this one writes features as soon as it has recorded their animals.
        keys = {key for (key,) in store.record.rows("SELECT key FROM live_animals")}
        for shelf, kept in wanted.items():
            store.gallery.keep_only(shelf, keys if kept is animals else {animal.key for animal in kept})


def encode(store: Store, matcher: Matcher, animals: Sequence[Animal], settings: Settings) -> dict[str, Entries]:
    descriptions = store.descriptions(animals, settings)
    return dict(zip(descriptions, in_parallel(matcher.encode, list(descriptions.values())), strict=True))


def examples_of(store: Store, named: Sequence[Animal], settings: Settings, progress: Progress) -> dict[Animal, Example]:
    descriptions = store.descriptions(named, settings, progress)
    return {
        animal: Example(descriptions[animal.key], animal.individual_id, animal.encounter, animal.id, animal.digest)
        for animal in named
        if animal.individual_id and animal.key in descriptions
    }


def sample_of(named: Sequence[Animal | Identity], most: int) -> list[int]:
    """Ids, of whole individuals, and much the same as the catalog grows."""
    sample = sorted(named, key=lambda animal: (animal.individual_id or 0) * 2654435761 % 2**32)[:most]
    return sorted(animal.id for animal in sample)


def _most_drift(store: Store) -> float:
    """A fit holds up an import and the searches beside it, so while photos come in it waits until they have doubled."""
    sql = "SELECT 1 FROM imports WHERE state = 'running' AND stage = ? AND done < total"
    return 1.0 if store.record.value(sql, READING) else REFIT_DRIFT


def _refit(store: Store, named: Sequence[Identity], settings: Settings, progress: Progress) -> StoredFit | None:
    """Learns from a sample. The caller indexes the others."""
    sample = queries.animals_among(store.record, sample_of(named, MOST_FITTED))
    if not (examples := examples_of(store, sample, settings, progress)):
        return None
    fitted = fit_matcher(list(examples.values()), settings, progress)
    stored = store.fits.save(fitted.fit, named, settings)
    entries = [(animal.key, each) for animal, each in zip(examples, fitted.entries, strict=True)]
    for start in range(0, len(entries), BATCH):  # writing takes several copies of what is written
        store.write(entry_shelves(stored.id, settings), dict(entries[start : start + BATCH]))
    return stored


def _missing(
    store: Store, shelves: Shelves, animals: Sequence[Identity], stage: str, progress: Progress
) -> Iterator[list[Animal]]:
    present = store.keys(shelves)
    missing = [animal.id for animal in animals if animal.key not in present]
    for start in range(0, len(missing), BATCH):
        progress(stage, start, len(missing))
        yield queries.animals_among(store.record, missing[start : start + BATCH])
