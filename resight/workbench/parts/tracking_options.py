"""The settings for following animals through a clip."""

import streamlit as st

from reid_core.video.tracking import MOST_LENGTH, MOST_STRIDE, VOTES, Tracking


def ask_tracking(offer_one_step: bool) -> Tracking:
    with st.popover("Tracking and voting", icon=":material/tune:"), st.form("tracking", border=False):
        vote = st.radio(
            "Vote",
            VOTES,
            format_func=str.capitalize,
            horizontal=True,
            key="tracking-vote",
            persist_state="session",
            help="Average weighs all of a track's best frames alike. Maximum trusts the one that matches best.",
        )
        length = st.number_input(
            "Length: frames of each track that vote",
            *(1, MOST_LENGTH, None),
            placeholder="Up to 5, as time allows",
            key="tracking-length",
            persist_state="session",
        )
        stride = st.number_input(
            "Stride: look at one frame in every",
            *(1, MOST_STRIDE, None),
            placeholder="Three in two seconds",
            key="tracking-stride",
            persist_state="session",
            help="A smaller stride suits fast animals, and takes longer.",
        )
        overlap = st.slider(
            "Overlap that continues a track",
            *(0.0, 0.95, Tracking.overlap, 0.05),
            key="tracking-overlap",
            persist_state="session",
            help="Raise it if a track jumps from one animal to another. Lower it if one animal gets many tracks.",
        )
        one_step = offer_one_step and st.toggle(
            "Find and name in one step, with the trained YOLO",
            key="tracking-one-step",
            persist_state="session",
            help="It knows only the individuals that it was trained on, and gives a newcomer one of their names.",
        )
        st.form_submit_button("Use these settings", type="primary")
    return Tracking(vote, length and int(length), stride and int(stride), overlap, one_step)
