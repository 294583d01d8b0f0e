"""Choosing what cuts animals out of whole frames."""

from dataclasses import replace

import streamlit as st

from reid_core.profiles import MASK_RCNN, SAM
from resight.workbench import session

TITLES = {SAM: "DETR and SAM 2 (recommended)", MASK_RCNN: "Mask R-CNN"}


def pick_segmenter() -> None:
    opened, author = session.open_catalog(), session.author()
    current = opened.catalog.settings.segmenter
    choices = list(dict.fromkeys([*TITLES, current]))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Segmenter for new photos",
            choices,
            choices.index(current),
            lambda each: TITLES.get(each, each),
            help="Masks that the catalog holds stay as they are. Mask R-CNN downloads 170 MB once.",
            width=360,
        )
        if st.button("Use it", disabled=chosen == current):
            settings = replace(opened.catalog.settings, segmenter=chosen)
            opened.begin(
                "Changing the segmenter", lambda progress: opened.catalog.change_settings(settings, author, progress)
            )
            st.rerun()
