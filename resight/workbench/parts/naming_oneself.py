"""Whom the history credits: a typed name, or on a team's server the one who is logged in."""

from typing import Any

import streamlit as st

from resight.workbench import session
from resight.workbench.parts.messages import plain
from resight.workbench.state import team
from resight.workbench.state.preferences import change_preferences


def ask_author(label: str, key: str, for_this_tab: bool = False, **looks: Any) -> str:
    if team.root:
        st.markdown(f":material/person: {plain(session.author())}", width="content")
        return session.author()

    def keep() -> None:
        st.session_state["tab-author"] = name = st.session_state[key].strip()
        if not for_this_tab:
            change_preferences(author=name)

    st.session_state[key] = session.author()
    st.text_input(label, key=key, on_change=keep, **looks)
    return session.author()
