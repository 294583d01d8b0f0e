"""One person's corrections. Each is one action in the history, and changes the very next search."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from reid_core.catalog import edits, history, naming, queries
from reid_core.catalog.queries import Animal
from reid_core.catalog.record import Action, Record
from reid_core.errors import ResightError
from reid_core.geometry import Region, Trace
from reid_core.names import tidy_name


class Corrections:
    """Animals are passed as they were seen: one that someone has changed since raises Conflict."""

    def __init__(self, record: Record, author: str) -> None:
        self._record, self._author = record, author

    def set_mask(self, animal: Animal, region: Region) -> Animal:
        with self._on(f"Corrected a mask in {animal.file}", [animal]) as action:
            edits.set_mask(action, animal.id, region)
            return queries.animal(self._record, animal.id)

    def set_trace(self, animal: Animal, trace: Trace | None) -> Animal:
        """Of a fin's trailing edge. None goes back to the automatic one."""
        with self._on(f"{'Corrected' if trace else 'Reset'} a trace in {animal.file}", [animal]) as action:
            edits.set_trace(action, animal.id, trace)
            return queries.animal(self._record, animal.id)

    def accept_mask(self, animal: Animal) -> Animal:
        with self._on(f"Accepted a mask in {animal.file}", [animal]) as action:
            action.update("animals", animal.id, mask_checked=1)
            return queries.animal(self._record, animal.id)

    def set_labels(self, animal: Animal, new: bool = False, **labels: str | None) -> Animal:
        """Any of individual, sex, side, species, encounter, date, place, notes and the grades; None clears one.

        The individual must exist, or with `new` must not.
        """
        changed = [
            f"{name} to {value or 'nothing'}"
            for name, value in labels.items()
            if name not in ("place", "notes") and value != getattr(animal, name, None)
        ]
        with self._on(f"Set {', '.join(changed) or 'the details'} in {animal.file}", [animal]) as action:
            if name := labels.get("individual"):
                naming.require(action, name, new)
            edits.set_labels(action, animal.id, labels)
            return queries.animal(self._record, animal.id)

    def add_animal(self, photo_id: int, region: Region) -> Animal:
        """One that was missed. It takes any labels that were waiting with its photo."""
        file = self._record.value("SELECT file FROM photos WHERE id = ?", photo_id)
        with self._on(f"Added a missed animal in {file}") as action:
            return queries.animal(self._record, edits.add_missed_animal(action, photo_id, region))

    def delete_animal(self, animal: Animal) -> None:
        with self._on(f"Deleted an animal in {animal.file}", [animal]) as action:
            action.update("animals", animal.id, deleted=1)

    def delete_photo(self, photo_id: int) -> None:
        """With its animals. The original stays in the catalog's folder, so that this can be undone."""
        file = self._record.value("SELECT file FROM photos WHERE id = ?", photo_id)
        with self._on(f"Deleted the photo {file}") as action:
            action.update("photos", photo_id, deleted=1)

    def move(self, animals: Sequence[Animal], individual: str) -> None:
        self._name(animals, individual, False, f"Moved {len(animals)} photo(s) to {tidy_name(individual)}")

    def split(self, animals: Sequence[Animal], new_individual: str) -> None:
        sources = ", ".join(sorted({animal.individual or "no one" for animal in animals}))
        self._name(
            animals,
            new_individual,
            True,
            f"Split {len(animals)} photo(s) from {sources} as {tidy_name(new_individual)}",
        )

    def rename(self, individual: str, name: str) -> None:
        with self._on(f"Renamed {tidy_name(individual)} to {tidy_name(name)}") as action:
            naming.rename(action, naming.current(action, individual), name)

    def merge(self, individual: str, into: str) -> None:
        with self._on(f"Merged {tidy_name(individual)} into {tidy_name(into)}") as action:
            naming.merge(action, naming.current(action, individual), naming.existing(action, into))

    def set_sex(self, individual: str, sex: str | None) -> None:
        with self._on(f"Set the sex of {tidy_name(individual)} to {sex or 'unknown'}") as action:
            action.update("individuals", naming.current(action, individual), sex=sex or None)

    def delete_individual(self, individual: str) -> None:
        """Its photos stay, unnamed."""
        with self._on(f"Deleted the individual {tidy_name(individual)}") as action:
            for animal in queries.animals(self._record, "individual_id = ?", naming.current(action, individual)):
                edits.set_labels(action, animal.id, {"individual": None})

    def undo(self, action_id: int) -> history.Undone:
        return history.undo(self._record, action_id, self._author)

    def _name(self, animals: Sequence[Animal], individual: str, new: bool, summary: str) -> None:
        if not animals:
            raise ResightError("Choose at least one photo.")
        with self._on(summary, animals) as action:
            naming.require(action, individual, new)
            for animal in animals:
                edits.set_labels(action, animal.id, {"individual": individual})

    @contextmanager
    def _on(self, summary: str, seen: Sequence[Animal] = ()) -> Iterator[Action]:
        with self._record.action(summary, self._author) as action:
            for animal in seen:
                edits.require_unchanged(action, animal)
            yield action
