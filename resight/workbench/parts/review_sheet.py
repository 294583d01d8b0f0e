"""A sheet of confident matches, accepted at once."""

from contextlib import suppress
from functools import partial
from itertools import chain

import streamlit as st

from annotations.review.review_queue import CONFIDENT, Match
from reid_core.catalog import queries
from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import Animal
from reid_core.errors import BadFile, ResightError
from reid_core.parallel import in_parallel
from reid_core.progress import Progress
from reid_core.wording import counted
from resight.workbench.parts.correcting import attempt, show_refusal
from resight.workbench.parts.messages import plain
from resight.workbench.parts.tiles import show_thumbnail, tiles
from resight.workbench.parts.waiting import wait_for
from resight.workbench.state.reviewing import Desk
from resight.workbench.state.tasks import Task

MOST_FURTHER = 5


def show_sheet(catalog: Catalog, desk: Desk) -> None:
    show_refusal()
    if not desk.sheet:
        desk.sheet = wait_for(Task("Looking for confident matches", partial(_next_sheet, catalog, desk)))
    if not (sheet := desk.sheet):
        fit = catalog.fit
        st.info(
            f"No match of {CONFIDENT:.0%} or more is waiting."
            if fit and fit.calibration
            else "This catalog has too few resightings to give probabilities yet. Review pair by pair."
        )
        st.button("Look again", icon=":material/refresh:")
        return
    st.caption("The new photo is left and the known one right. Untick what you doubt: it is asked pair by pair.")
    with st.form("confident", border=False):
        for tile, match in tiles(sheet, "confident"):
            with tile:
                _show_match(catalog, match)
        accept = partial(attempt, partial(_accept, desk, sheet))
        st.form_submit_button("Accept the ticked matches", type="primary", on_click=accept, shortcut="A")


def _next_sheet(catalog: Catalog, desk: Desk, progress: Progress) -> list[Match]:
    def draw(match: Match) -> None:
        with suppress(BadFile):  # its tile says so
            for animal in chain(*_animals(catalog, match)):
                catalog.thumbnail(animal)

    sheet = desk.sitting.sheet()
    list(in_parallel(draw, sheet, "Drawing the matches", progress))
    return sheet


def _animals(catalog: Catalog, match: Match) -> tuple[list[Animal], list[Animal]]:
    """The pair that matched best, and the encounter's other photos, which get the name too."""
    own, other = match.suggestion.matches[0]
    first, *rest = sorted(match.encounter.animals, key=lambda animal: animal.id != own)
    return [first, *queries.animals_among(catalog.record, [other])], rest[:MOST_FURTHER]


def _show_match(catalog: Catalog, match: Match) -> None:
    (encounter, first), (pair, further) = match, _animals(catalog, match)
    label = f"**{plain(first.individual)}** · {min(first.probability or 0, 0.99):.0%}"
    st.checkbox(f"{label} · {counted(len(encounter.animals), 'photo')}", True, _key(encounter.code))
    for column, animal in zip(st.columns(2, gap="xsmall"), pair, strict=False):
        with column:
            show_thumbnail(catalog, animal)
    with suppress(BadFile):
        st.image([catalog.thumbnail(animal) for animal in further], width=72)


def _accept(desk: Desk, sheet: list[Match]) -> str:
    ticked = [each for each in sheet if st.session_state.get(_key(each.encounter.code))]
    refused, desk.sheet = desk.sitting.accept(ticked, [each for each in sheet if each not in ticked]), None
    done = f"Accepted {counted(len(ticked) - len(refused), 'encounter')}."
    if refused:
        raise ResightError(" ".join([done, *refused.values()]))
    return done


def _key(code: str) -> str:
    return f"confident-{code}"
