"""Trust: finding and mending the mistakes that would bias a count."""

import streamlit as st

from resight.workbench import session
from resight.workbench.parts.changes import show_change
from resight.workbench.parts.correcting import show_refusal
from resight.workbench.parts.disagreements import show_agreement
from resight.workbench.parts.hunting import show_hunt
from resight.workbench.parts.messages import plain
from resight.workbench.parts.one_sided import show_one_sided
from resight.workbench.parts.second_opinion import ask_second_opinion
from resight.workbench.shell import screen

SECTIONS = {
    "Hunt": show_hunt,
    "Second review": ask_second_opinion,
    "Agreement": show_agreement,
    "One side only": show_one_sided,
}


@screen
def show() -> None:
    catalog = session.catalog()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("Trust")
        st.caption(f"**{plain(catalog.folder.name)}**", width="content")
    if show_change():
        return
    if not catalog.counts().named:
        st.info("There is nothing to check until some animals have a name.", icon=":material/info:")
        return
    with st.container():
        show_refusal()
    tabs = st.tabs(list(SECTIONS), key="trust-section", on_change="rerun")
    for tab, show_section in zip(tabs, SECTIONS.values(), strict=True):
        if tab.open:
            with tab:
                show_section(catalog)
