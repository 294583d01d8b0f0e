"""Annotate: checking and correcting masks, those most likely to be wrong first."""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from annotations.review.mask_queue import Waiting, mask_queue
from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import Animal
from reid_core.errors import BadFile, Conflict, ResightError
from reid_core.geometry import Region, Trace
from reid_core.wording import counted
from resight.widgets.mask_editor import Button
from resight.workbench import session
from resight.workbench.parts.candidates import pick_candidate
from resight.workbench.parts.changes import show_change
from resight.workbench.parts.mask_editing import Commands, edit_mask
from resight.workbench.parts.messages import announce, plain, show_error
from resight.workbench.parts.stages import show_stages
from resight.workbench.parts.trace_fixing import fixing_trace, offer_trace_fix
from resight.workbench.parts.waiting import wait_for
from resight.workbench.shell import screen
from resight.workbench.state.results import evidence_for, frame_jpeg
from resight.workbench.state.tasks import Task
from resight.workbench.state.visits import Tour, Visit, animal_now


@screen
def show() -> None:
    catalog = session.catalog()
    tour: Tour = st.session_state.setdefault(f"tour-{catalog.folder}", Tour())
    queue = mask_queue(catalog.record)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("Annotate")
        st.caption(f"**{plain(catalog.folder.name)}** · {counted(len(queue), 'mask')} to check", width="content")
    if show_change():
        return
    if tour.visit is None and (first := tour.next_in(queue)):
        tour.visit = Visit(first.photo, first.animal)
    if (visit := tour.visit) is None:
        _show_end(catalog, tour, len(queue))
        return
    waiting = queue.at((visit.photo.id, visit.opened.id if visit.opened else None))
    _show_heading(visit, waiting)
    if fixing_trace(visit.id):
        return
    _offer_trace_fix(catalog, tour, visit)
    try:
        opened = wait_for(visit.opening(catalog))
    except ResightError as error:
        show_error(error)
        st.button("Skip", on_click=tour.move_on)
        return
    edit_mask(opened, visit.id, _commands(catalog, tour, visit, empty=bool(waiting and not waiting.animal)))
    if visit.just_saved and visit.opened:
        _show_outcome(catalog, visit.opened, visit.id)
    if following := tour.next_in(queue):
        with suppress(BadFile):  # it is reported when its turn comes
            Visit(following.photo, following.animal).opening(catalog)


def _show_heading(visit: Visit, waiting: Waiting | None) -> None:
    animal = visit.opened
    if visit.just_saved:
        status = ":green[Saved. The new pattern and candidates are below.]"
    elif waiting and waiting.reasons:
        status = f":orange[Worth a look: {'; '.join(waiting.reasons)}.]"
    elif animal:
        status = "Checked." if animal.mask_checked else "Not checked yet."
    else:
        status = "Click on the animal that was missed, or drag a box around it."
    name = [plain(animal.individual or "No name")] if animal else []
    st.markdown(" · ".join([f"**{plain(visit.photo.file)}**", *name, status]))


def _offer_trace_fix(catalog: Catalog, tour: Tour, visit: Visit) -> None:
    def save(trace: Trace | None) -> None:
        tour.visit = Visit(visit.photo, visit.save_trace(catalog, session.author(), trace), just_saved=True)

    if animal := visit.opened:
        offer_trace_fix(visit.id, lambda: catalog.store.chip(animal), catalog.settings, save)


def _commands(catalog: Catalog, tour: Tour, visit: Visit, empty: bool) -> Commands:
    """`empty` says that the photo has no animal."""

    def finish(region: Region | None) -> None:
        if region:
            tour.move_on(visit.save(catalog, session.author(), region))
            announce(f"Saved the mask in {visit.photo.file}.")
            return
        try:
            visit.accept(catalog, session.author())
            tour.move_on()
        except Conflict as conflict:  # no drawing is at stake, so the other person's version is shown
            announce(str(conflict))
            tour.visit = Visit(visit.photo, visit.opened and animal_now(catalog, visit.opened))

    def save(region: Region | None) -> None:
        if region:
            tour.visit = Visit(visit.photo, visit.save(catalog, session.author(), region), just_saved=True)

    def add(_: Region | None) -> None:
        tour.visit = Visit(visit.photo, None)

    def delete(_: Region | None) -> None:
        visit.delete(catalog, session.author())
        announce(f"Deleted the animal in {visit.photo.file}. The History screen can bring it back.")
        tour.move_on()
        tour.passed.append((visit.photo, None))  # the photo may now be without an animal, on purpose

    def delete_photo(_: Region | None) -> None:
        catalog.correct(session.author()).delete_photo(visit.photo.id)
        announce(f"Deleted the photo {visit.photo.file}. The History screen can bring it back.")
        tour.visit = None

    commands: dict[Button, Callable[[Region | None], object]] = {
        Button("Accept and next", "Enter", "Save and next", primary=True, needs_change=not visit.opened): finish,
        Button("Save", "S", needs_change=True): save,
        Button("Skip", "N", discards=True): lambda _: tour.move_on(),
    }
    if tour.passed:
        commands[Button("Previous", "P", discards=True)] = lambda _: tour.go_back(catalog)
    if visit.opened:
        commands[Button("Add a missed animal", "A", discards=True)] = add
        commands[Button("Not an animal", "Delete", discards=True)] = delete
    elif empty:
        commands[Button("Delete the photo", "Delete", discards=True)] = delete_photo
    return commands


def _show_outcome(catalog: Catalog, animal: Animal, key: str) -> None:
    found = wait_for(Task("Searching the catalog with the new mask", lambda _: catalog.review(animal)))
    stages = st.container()
    candidate = pick_candidate(catalog, found, key)
    with stages:
        evidence = evidence_for(catalog, found, candidate) if candidate else None
        show_stages(
            frame_jpeg(catalog.store.photo(animal), (found.chip,)), found.chip, catalog.fitted_settings, evidence
        )


def _show_end(catalog: Catalog, tour: Tour, skipped: int) -> None:
    if skipped:
        st.info(f"That was the last one. You skipped {counted(skipped, 'mask')}.", icon=":material/info:")
    elif catalog.counts().photos:
        st.success("Every mask has been checked.", icon=":material/done_all:")
    else:
        st.info("There are no masks to check yet. Import photos on the Catalog screen.", icon=":material/info:")
    with st.container(horizontal=True):
        if skipped:
            st.button("Go through them again", type="primary", on_click=tour.passed.clear)
        if tour.passed:
            st.button("Previous", on_click=tour.go_back, args=(catalog,))
