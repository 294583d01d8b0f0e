"""How an import tells its caller of each step, and learns what is left to do."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from reid_core.catalog.record import Action
from reid_core.sources import Entry

if TYPE_CHECKING:
    from reid_core.catalog.importing import ImportReport

READING = "Reading photos"  # the stage that has a step for each entry


class Journal(Protocol):
    def begin(self, action: Action, entries: Sequence[Entry]) -> Sequence[Entry]:
        """Those that are still to be done. It may give the action an id, to go on with an earlier line of history."""

    def note(self, action: Action, entry: Entry, digest: str | None, report: "ImportReport") -> None:
        """For each of those in order, inside its transaction, once the report counts it."""
