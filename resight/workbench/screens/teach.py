"""Teach: show the catalog a new animal or body part by drawing boxes."""

from functools import partial

import streamlit as st

from reid_core.catalog import queries, training
from reid_core.catalog.api import Catalog
from reid_core.catalog.refinding import find_again, photos_with_unchecked_finds
from reid_core.catalog.teachers.finder import FEWEST_PHOTOS
from reid_core.catalog.teachers.marks import count_marked
from reid_core.progress import Progress
from reid_core.segmentation.finder import FINDER, YOLO, taught_detector
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.box_marking import show_box_marking
from resight.workbench.parts.changes import show_change
from resight.workbench.parts.finding_settings import pick_finding_settings
from resight.workbench.parts.messages import errors_shown, plain
from resight.workbench.parts.waiting import wait_for
from resight.workbench.shell import screen
from resight.workbench.state.tasks import Task
from resight.workbench.state.training import is_training


@screen
def show() -> None:
    catalog = session.catalog()
    st.title("Teach")
    if show_change():
        return
    if not (photos := queries.photos(catalog.record)):
        st.info("Import some whole photos on the Catalog screen first, even if nothing is found in them.")
        return
    st.caption(
        "Drag a box around **every** fin, face or animal that should be found in a photo, then go to the next. "
        "About ten varied photos are enough."
    )
    marking, steps = st.columns([3, 1])
    with marking, errors_shown():
        show_box_marking(catalog, photos)
    with steps:
        with st.container(border=True), errors_shown():
            _offer_teaching(catalog)
        if taught_detector(catalog.settings):
            with st.container(border=True), errors_shown():
                _offer_search(catalog)
    pick_finding_settings()


def _offer_teaching(catalog: Catalog) -> None:
    marked = count_marked(catalog.record)
    st.markdown(f"**{counted(marked, 'photo')} marked**")
    busy = is_training(catalog)
    if st.button("Teach", type="primary", icon=":material/school:", disabled=busy or marked < FEWEST_PHOTOS):
        author = session.author()
        wait_for(Task("Teaching", lambda progress: catalog.train(FINDER, author=author, progress=progress)))
        st.rerun()
    if busy:
        st.caption("This catalog is training. The Train screen shows how far it is.")
    elif marked < FEWEST_PHOTOS:
        st.caption(f"Mark at least {FEWEST_PHOTOS}.")
    if notes := training.notes(catalog.store, FINDER):
        st.caption(f"The finder is taught: {plain(notes[0].validation)}.")
    if catalog.settings.has_model(YOLO):
        st.caption("A YOLO is in use in the finder’s place. The Train screen can retrain it, or stop using it.")


def _offer_search(catalog: Catalog) -> None:
    empty, unchecked = queries.photos_without_animals(catalog.record), photos_with_unchecked_finds(catalog.record)
    st.markdown(f"**{counted(len(empty), 'photo')} with nothing found**")
    unchecked_too = bool(unchecked) and st.checkbox(
        f"Also replace the unchecked finds in {counted(len(unchecked), 'photo')}",
        help="A photo’s name goes to its most prominent find. History can undo the whole search.",
    )
    if st.button("Search them", icon=":material/search:", disabled=not (empty or unchecked_too)):
        search = partial(_search, catalog, unchecked_too, session.author())
        session.open_catalog().begin("Finding animals", search)
        st.rerun()


def _search(catalog: Catalog, unchecked_too: bool, author: str, progress: Progress) -> None:
    find_again(catalog.store, unchecked_too, author, progress)
    catalog.catch_up(progress)
