"""Correcting a mask from the Identify screen, before or after its photo has joined the catalog."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from reid_core.catalog.identification import Identification
from reid_core.geometry import Region
from resight.widgets.mask_editor import Button
from resight.workbench import session
from resight.workbench.parts.mask_editing import edit_mask
from resight.workbench.parts.messages import announce
from resight.workbench.parts.trace_fixing import fixing_trace, offer_trace_fix
from resight.workbench.parts.waiting import wait_for
from resight.workbench.state.batch import Batch
from resight.workbench.state.visits import UnrecordedVisit, Visit, visit_to


@dataclass(frozen=True)
class _Fixing:
    place: tuple[str, int, int]  # the batch, its photo and the chosen animal
    visit: Visit | UnrecordedVisit


def offer_mask_fix(batch: Batch, at: int, identification: Identification, number: int) -> bool:
    """Tells whether the mask editor, or the trace editor, is open."""
    place = batch.id, at, number

    def begin(animal: int | None) -> None:
        st.session_state["fixing"] = _Fixing(place, visit_to(batch, at, identification, animal))

    if fixing_trace(place):
        return True
    fixing = st.session_state.get("fixing")
    if fixing is None or fixing.place != place:
        st.session_state.pop("fixing", None)
        with st.container(horizontal=True):
            st.button("Fix the mask", icon=":material/brush:", on_click=partial(begin, number))
            save_trace = partial(
                visit_to(batch, at, identification, number).save_trace, batch.catalog, session.author()
            )
            offer_trace_fix(place, lambda: identification.animals[number].chip, batch.catalog.settings, save_trace)
            st.button("Add a missed animal", icon=":material/add:", type="tertiary", on_click=partial(begin, None))
        return False
    _show_editor(batch, fixing.visit)
    return True


def _show_editor(batch: Batch, visit: Visit | UnrecordedVisit) -> None:
    def close(_: Region | None = None) -> None:
        st.session_state.pop("fixing", None)

    def save(region: Region | None) -> None:
        if region:
            visit.save(batch.catalog, session.author(), region)
            announce("The pattern and the candidates now come from your mask.")
        close()

    def delete(_: Region | None) -> None:
        visit.delete(batch.catalog, session.author())
        close()

    commands = {
        Button("Use this mask", "Enter", primary=True, needs_change=True): save,
        Button("Cancel", "Escape", discards=True): close,
    }
    removal = {Button("Not an animal", "Delete", discards=True): delete} if visit.opened else {}
    edit_mask(wait_for(visit.opening(batch.catalog)), visit.id, commands | removal)
