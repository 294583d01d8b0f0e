"""History: who did what and when, and undoing it."""

from datetime import datetime
from functools import partial

import streamlit as st

from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.correcting import attempt, show_refusal
from resight.workbench.parts.messages import plain
from resight.workbench.shell import screen

PAGE_SIZE = 25


@screen
def show() -> None:
    catalog = session.catalog()
    st.title("History")
    st.caption(f"Every change to **{plain(catalog.folder.name)}**, the newest first. An undo can be undone too.")
    search = st.text_input(
        "Search", placeholder="Search by name, file or person", label_visibility="collapsed", width=360
    )
    show_refusal()
    page_key = f"history-page-{search}"
    page = st.session_state.get(page_key, 0)
    events = catalog.history(search, limit=PAGE_SIZE + 1, offset=page * PAGE_SIZE)
    if not events:
        st.info("Nothing matches." if search.strip() else "Nothing has happened in this catalog yet.")
    for event in events[:PAGE_SIZE]:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            when = datetime.fromisoformat(event.time).astimezone().strftime("%Y-%m-%d %H:%M")
            badge = " :gray-badge[undone]" if event.undone else ""
            st.markdown(f"{plain(event.summary)}{badge}  \n:gray[{plain(event.author)} · {when}]", width="stretch")
            undo = partial(attempt, partial(_undo, event.id))
            st.button("Undo", f"undo-{event.id}", icon=":material/undo:", disabled=event.undone, on_click=undo)
    with st.container(horizontal=True):
        for label, step, possible in (("Newer", -1, page > 0), ("Older", 1, len(events) > PAGE_SIZE)):
            if possible:
                st.button(label, on_click=st.session_state.update, args=({page_key: page + step},))


def _undo(action_id: int) -> str:
    kept = session.corrections().undo(action_id).kept
    return f"Undone, except for {counted(kept, 'change')} decided again since." if kept else "Undone."
