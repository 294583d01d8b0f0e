"""Visitors: publishing the catalog in the demo, and deciding on the corrections that visitors offer."""

from pathlib import Path

import streamlit as st

from annotations import offers
from reid_core.catalog import queries
from reid_core.catalog.api import Catalog
from reid_core.errors import ResightError
from reid_core.segmentation.chip import Frame, cut_chip
from reid_core.wording import counted
from resight.demo.publishing import publish, published_folder
from resight.workbench import session
from resight.workbench.parts.messages import announce, errors_shown, plain, show_error
from resight.workbench.parts.tiles import show_thumbnail
from resight.workbench.shell import screen
from resight.workbench.state.results import mask_jpeg

SHOWN = 5


@screen
def show() -> None:
    catalog = session.catalog()
    st.title("Visitors")
    st.markdown(
        "In the [demo](/demo/), partners try their own photos with nothing installed. It opens for those who can open "
        "this screen; the command `resight demo --host 0.0.0.0 --publish DIR` lets anyone in."
    )
    _show_switch(catalog)
    waiting = offers.waiting_offers(catalog.folder)
    st.subheader(f"{counted(len(waiting), 'offer')} waiting")
    for path in waiting[:SHOWN]:
        with st.container(border=True), errors_shown():
            _show_offer(catalog, path)
    if len(waiting) > SHOWN:
        st.caption("The others follow as you decide on these.")


def _show_switch(catalog: Catalog) -> None:
    published = published_folder()
    is_published = published == catalog.folder
    st.toggle(
        f"Publish {plain(catalog.folder.name)} in the demo",
        is_published,
        key=f"publish-{catalog.folder}-{is_published}",
        on_change=publish,
        args=(None if is_published else catalog.folder,),
    )
    instead = f" This takes the place of {plain(published.name)}." if published and not is_published else ""
    st.caption(
        "Visitors can then search it and offer corrections, but not change it. They see names and cut-out pictures, "
        f"and never places, GPS, dates, notes or file names.{instead}"
    )


def _show_offer(catalog: Catalog, path: Path) -> None:
    theirs, yours, decision = st.columns(3)
    try:
        offer = offers.read_offer(path)
    except ResightError as error:
        with theirs:
            show_error(error)
    else:
        theirs.image(mask_jpeg(cut_chip(Frame(offer.photo), offer.region, catalog.settings.model)), width="stretch")
        theirs.caption(f"{plain(offer.visitor)} says this is **{plain(offer.individual)}** ({offer.time[:10]}).")
        name = decision.text_input("Name", offer.individual, key=f"name-{path.stem}")
        with yours:
            _show_known(catalog, name)
        if held := offers.corrected_animal(catalog, offer):
            decision.caption(f"This corrects {plain(held.file)}, now named {plain(held.individual or 'nothing')}.")
        if decision.button("Approve", f"approve-{path.stem}", type="primary", icon=":material/check:"):
            animal = offers.approve(catalog, path, session.author(), name)
            announce(f"Saved as {animal.individual}.")
            st.rerun()
    decision.button(
        "Decline and delete", f"decline-{path.stem}", icon=":material/close:", on_click=offers.decline, args=(path,)
    )


def _show_known(catalog: Catalog, name: str) -> None:
    if name.strip() and queries.known_individual(catalog.record, name):
        show_thumbnail(catalog, catalog.animals(name)[0])
        st.caption(f"**{plain(name)}** in your catalog.")
    else:
        st.info("Your catalog has no individual of this name. Approving adds one.", icon=":material/info:")
