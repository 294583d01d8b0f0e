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
    if for_this_tab:
        looks["persist_state"] = "session"
    else:
        looks["on_change"] = lambda: change_preferences(author=st.session_state[key].strip())
    return (st.text_input(label, session.author(), key=key, **looks) or "").strip() or session.author()
