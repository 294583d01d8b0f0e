"""The real zebras that a newcomer can download."""

import random
from functools import partial

import streamlit as st

from reid_core.catalog.api import Catalog
from resight import sample
from resight.workbench import session
from resight.workbench.parts.changes import dismiss_change
from resight.workbench.parts.messages import announce, plain
from resight.workbench.parts.waiting import wait_for
from resight.workbench.state import library
from resight.workbench.state.batch import Batch
from resight.workbench.state.practice import practice_folder, stock_practice_catalog
from resight.workbench.state.tasks import Task


def open_sample() -> None:
    """In a catalog of their own. Offline, the practice herd serves."""
    photos, author = sample.photos_folder(), session.author()
    try:
        wait_for(Task("Downloading", partial(sample.download_sample, photos, None)))
    except sample.Unreachable:
        announce("The real zebras could not be downloaded; is this computer offline? Here is the practice herd.")
        stock_practice_catalog(author)
        session.switch_catalog(practice_folder())
    else:
        opened = library.opened(sample.catalog_folder(), create=True)
        if not opened.busy:
            opened.begin("Importing the sample zebras", partial(sample.import_sample, opened.catalog, photos, author))
        session.switch_catalog(sample.catalog_folder())
    session.go_to("identify")


def show_sample_credit(catalog: Catalog, offer_photo: bool = False) -> None:
    """Shows nothing for a catalog without them."""
    if not (catalog.folder / sample.CREDIT_FILE).is_file():
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if offer_photo and sample.is_downloaded(sample.photos_folder()):
            st.button("Try a sample photo", icon=":material/photo:", type="primary", on_click=_take_sample_photo)
        st.caption(plain(sample.CREDIT))


def _take_sample_photo() -> None:
    photo = random.choice(sample.sample_entries(sample.photos_folder(), sample.QUERIES)).load()
    session.start_batch(Batch(session.catalog(), [photo], marks={0: True}))
    dismiss_change()
