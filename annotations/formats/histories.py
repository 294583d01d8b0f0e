"""Capture histories: on which occasions each individual was seen."""

import re
from dataclasses import dataclass

import numpy as np

from annotations.formats.flanks import keep_flanks_apart
from annotations.formats.occasions import Occasions, calendar_occasions, keep_in_ranges
from annotations.formats.selection import Selection
from reid_core.catalog.queries import Animal
from reid_core.names import natural_order

# R reads NA as no name, secr reads NONE as no capture, and a spreadsheet runs what starts with a minus.
_NOT_PLAIN = re.compile(r"[^\w. -]|^N(?=(A|ONE)$)|^-")


@dataclass(frozen=True)
class Histories:
    occasions: Occasions
    individuals: list[Animal]  # one animal of each, in the order of their names
    cells: dict[int, tuple[int, int]]  # by animal id: the places of its individual and its occasion
    seen: np.ndarray  # individuals × occasions

    def as_text(self) -> list[str]:
        """Such as 0110, for each individual."""
        return [row.tobytes().decode() for row in self.seen.astype(np.uint8) + ord("0")]


def capture_histories(selection: Selection, one_flank: bool = True) -> Histories:
    selection.keep_named()
    from_table = keep_in_ranges(selection)
    if one_flank:
        keep_flanks_apart(selection)
    selection.require_any()
    occasions = from_table or calendar_occasions(selection)
    by_name = {animal.individual or "": animal for animal in selection.animals}
    rows = {name: at for at, name in enumerate(sorted(by_name, key=lambda name: (natural_order(name), name)))}
    numbers = occasions.numbers(selection)
    cells = {animal.id: (rows[animal.individual or ""], numbers[animal.id]) for animal in selection.animals}
    seen = np.zeros((len(rows), len(occasions.ranges)), bool)
    seen[tuple(zip(*cells.values(), strict=True))] = True
    empty = int((~seen.any(0)).sum())
    selection.notes.append(occasions.in_words() + (f" No one was seen in {empty:,} of them." if empty else ""))
    return Histories(occasions, [by_name[name] for name in rows], cells, seen)


def plain_names(selection: Selection, histories: Histories) -> list[str]:
    names = [animal.individual or "" for animal in histories.individuals]
    if changed := next((name for name in names if as_word(name) != name), None):
        selection.notes.append(
            f"Spaces and signs in names are written as in a web address: {changed} is {as_word(changed)}."
        )
    return list(map(as_word, names))


def as_word(text: str) -> str:
    """Safe in any column or comment. It can be decoded, so two names never become one."""
    return _NOT_PLAIN.sub(lambda sign: "".join(f"%{byte:02X}" for byte in sign[0].encode()), text).replace(" ", "+")
