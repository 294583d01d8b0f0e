"""Telling Resight where the animal is."""

import streamlit as st

from reid_core.geometry import Box
from reid_core.media.photo import Photo
from resight.widgets.pointing import draw_box
from resight.workbench.state.results import frame_jpeg
from resight.workbench.state.searches import Where


def crops_switch() -> bool:
    """One setting for all screens."""
    return st.toggle(
        "Already cropped",
        key="crops",
        persist_state="session",
        help="Turn on if each photo shows one animal that fills it. Resight then skips the search for animals.",
    )


def ask_where(photo: Photo, tried: Where, key: str) -> Where | None:
    """For a photo in which `tried` found nothing. Gives the user's answer once, when it is made."""
    advice = "The photo seems to be blank." if tried is True else "If there is one, drag a box around it."
    st.warning(f"No animal was found in this photo. {advice}", icon=":material/search_off:")
    buttons = st.container(horizontal=True)
    drawn = draw_box(frame_jpeg(photo), f"box-{key}-{photo.digest}")
    use_box = buttons.button("Use this box", key=f"use-box-{key}", type="primary", disabled=not drawn)
    if buttons.button("Use the whole photo", key=f"use-whole-{key}", disabled=tried is True):
        return True
    if use_box and drawn:
        left, top, right, bottom = drawn
        return Box.between(left * photo.width, top * photo.height, right * photo.width, bottom * photo.height)
    return None
