"""Choosing how sure the detector must be, and what is cut out."""

from dataclasses import replace

import streamlit as st

from reid_core.profiles import BODY, EXTENTS, PART, THRESHOLDS
from reid_core.segmentation.finder import taught_detector
from resight.workbench import session

TITLES = {PART: "The part in the box", BODY: "The visible body around it"}


def pick_finding_settings() -> None:
    opened, author = session.open_catalog(), session.author()
    current = opened.catalog.settings
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        threshold = st.slider(
            "How sure the detector must be",
            *THRESHOLDS,
            current.threshold,
            0.05,
            help="Lower finds more small and distant animals, and more that are none.",
            width=300,
        )
        extent = st.selectbox(
            "What to cut out",
            EXTENTS,
            EXTENTS.index(current.extent),
            TITLES.__getitem__,
            help="For a detector that was taught a part, such as a fin. Masks that the catalog holds stay as they are.",
            disabled=not taught_detector(current),
            width=260,
        )
        chosen = replace(current, threshold=round(threshold, 6), extent=extent)
        if st.button("Use these", disabled=chosen == current):
            opened.begin(
                "Changing the settings", lambda progress: opened.catalog.change_settings(chosen, author, progress)
            )
            st.rerun()
