"""The gallery: LanceDB tables of features, by mask key. It holds no names, and can be rebuilt from the record."""

import io
import warnings
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from datetime import timedelta
from typing import Any

import numpy as np

from reid_core.catalog.gallery_places import Place
from reid_core.errors import ResightError

VECTOR = "vector"  # a field of this name becomes a column that LanceDB can search
MOST_FRAGMENTS = 24
# Left to itself, LanceDB rewrites a whole table at once, and holds most of it in memory.
COMPACTION = {"target_rows_per_fragment": 1024, "batch_size": 32, "num_threads": 1}
UNREADABLE = (
    ValueError,
    KeyError,
    RuntimeError,
    OSError,
    zlib.error,
)  # what LanceDB raises for a missing or damaged table


@dataclass(frozen=True)
class Shelf:
    """One table: one method's features, or its entries under one fit."""

    name: str
    kind: type  # a dataclass of arrays


class Gallery:
    """Anyone may read. Only the holder of the catalog's lock may write."""

    def __init__(self, place: Place) -> None:
        self.place = place

    def names(self) -> set[str]:
        return self.place.names()

    def keys(self, shelf: Shelf, among: Collection[str] | None = None, most: int | None = None) -> list[str]:
        """Empty for a shelf that is missing or damaged."""
        try:
            search = self._open(shelf).search().select(["key"]).limit(most)
            return list((search.where(_among(among)) if among else search).to_arrow()["key"].to_pylist())
        except UNREADABLE as error:
            self.place.require_damage(error)
            return []

    def read(self, shelf: Shelf, keys: Collection[str]) -> dict[str, Any]:
        """Those of `keys` that can be read."""
        found = {}
        try:
            if keys:
                for batch in self._open(shelf).search().where(_among(keys)).limit(None).to_batches(64):
                    for row in range(len(batch)):
                        arrays = {
                            field.name: _array(field.name, batch[field.name][row]) for field in fields(shelf.kind)
                        }
                        found[batch["key"][row].as_py()] = shelf.kind(**arrays)
        except UNREADABLE:
            pass  # the caller computes what is missing, and the next refresh mends the shelf
        return found

    def unreadable(self, shelf: Shelf) -> set[str]:
        """Reads every row, a few at a time."""
        keys = self.keys(shelf)
        return set(keys).difference(*(set(self.read(shelf, keys[at : at + 512])) for at in range(0, len(keys), 512)))

    def write(self, shelf: Shelf, items: Mapping[str, Any]) -> None:
        """Adds those that are not there yet."""
        import pyarrow as pa

        present = set(self.keys(shelf, items))
        if not (new := {key: item for key, item in items.items() if key not in present}):
            return
        columns = {
            field.name: _column(field.name, [getattr(item, field.name) for item in new.values()])
            for field in fields(shelf.kind)
        }
        rows = pa.table({"key": list(new), **columns})
        with self._failure_explained():
            if self.keys(shelf, most=1):
                self._open(shelf).add(rows)
            else:
                self.drop(shelf.name)
                self.place.database.create_table(shelf.name, rows)

    def keep_only(self, shelf: Shelf, keys: Collection[str]) -> None:
        """Deletes the other rows, and gives back the space once enough small writes have piled up."""
        if not (present := set(self.keys(shelf))):
            return
        with self._failure_explained(), warnings.catch_warnings(action="ignore"):
            table = self._open(shelf)
            if surplus := present.difference(keys):
                table.delete(_among(surplus))
            if len(table.list_versions()) > MOST_FRAGMENTS:  # it warns that it can fail a reader; `read` allows for it
                table.optimize(cleanup_older_than=timedelta(0), delete_unverified=True, compaction_options=COMPACTION)

    def drop(self, name: str) -> None:
        self.place.drop(name)

    def _open(self, shelf: Shelf) -> Any:
        if shelf.name not in self.names():
            raise FileNotFoundError(shelf.name)
        return self.place.database.open_table(shelf.name)

    @contextmanager
    def _failure_explained(self) -> Iterator[None]:
        try:
            yield
        except UNREADABLE as error:
            raise ResightError(
                f"The gallery at {self.place.address} could not be written. Nothing is lost: put the cause right, "
                f"then try again. ({str(error)[:300]})"
            ) from error


def _among(keys: Collection[str]) -> Any:
    from lancedb.expr import col

    return col("key").isin(list(keys))


def _column(name: str, arrays: list[np.ndarray]) -> Any:
    import pyarrow as pa

    if name == VECTOR:
        return pa.FixedSizeListArray.from_arrays(np.concatenate(arrays), len(arrays[0]))
    return pa.array([_packed(array) for array in arrays], pa.large_binary())


def _packed(array: np.ndarray) -> bytes:
    np.save(stream := io.BytesIO(), array)
    return zlib.compress(stream.getvalue(), 1)


def _array(name: str, cell: Any) -> np.ndarray:
    return np.array(cell.values) if name == VECTOR else np.load(io.BytesIO(zlib.decompress(cell.as_py())))
