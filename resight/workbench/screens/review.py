"""Review: one decision for each unnamed encounter."""

import streamlit as st

from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.messages import errors_shown, plain, show_error
from resight.workbench.parts.naming_oneself import ask_author
from resight.workbench.parts.review_pairs import show_pairs, take_presses
from resight.workbench.parts.review_sheet import show_sheet
from resight.workbench.parts.waiting import show_progress, wait_for
from resight.workbench.shell import screen
from resight.workbench.state import team
from resight.workbench.state.reviewing import Desk, Reviewing, reviewing
from resight.workbench.state.tasks import Task

PAIRS, SHEET, RETRY = "Pair by pair", "Confident matches", "Old unknowns"
# For progress, claims, and pictures that were not ready. A team's tabs share the server's cores.
REFRESH_SECONDS = 4 if team.root else 1


@screen
def show() -> None:
    shared = reviewing(session.open_catalog())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Review", width="content")
        view = st.segmented_control(
            "View", [PAIRS, SHEET, RETRY], default=PAIRS, required=True, key="review-view", label_visibility="collapsed"
        )
        author = ask_author(
            "Reviewer", "reviewer", for_this_tab=True, icon=":material/person:", label_visibility="collapsed", width=200
        )
    desk = shared.desk(st.session_state.get("desk"), author)
    st.session_state["desk"] = desk.id
    if view != desk.view:
        desk.sitting.retry(wait_for(Task("Retrying old unknowns", shared.queue.retries)) if view == RETRY else None)
        desk.view, desk.sheet, desk.notice = view, None, ""
    if view == SHEET:
        _show_sheet_status(shared, desk)
        show_sheet(shared.queue.catalog, desk)
    else:
        _show_pairs(shared, desk)


@st.fragment(run_every=REFRESH_SECONDS)
def _show_pairs(shared: Reviewing, desk: Desk) -> None:
    key = f"review-{desk.id}"
    take_presses(desk, key)
    status = st.container(height=52, border=False)
    with errors_shown():
        show_pairs(shared, desk, key, _why_empty(shared, desk))
    with status:
        _show_status(shared)


@st.fragment(run_every=REFRESH_SECONDS)
def _show_sheet_status(shared: Reviewing, desk: Desk) -> None:
    if desk.sheet:
        desk.sitting.hold(desk.sheet)
    with st.container(height=52, border=False):
        _show_status(shared)


def _show_status(shared: Reviewing) -> None:
    if shared.failure:
        show_error(shared.failure)
    elif progress := shared.progress:
        show_progress(st.empty(), shared.started, *progress)
    else:
        aside = [each.set_aside for each in shared.queue.encounters.all()]
        left = f"{counted(aside.count(False), 'encounter')} to review · {counted(sum(aside), 'old unknown')}"
        st.caption(f"**{plain(shared.queue.catalog.folder.name)}** · {left}")


def _why_empty(shared: Reviewing, desk: Desk) -> str:
    if desk.view == RETRY:
        so_far = " Some are still being searched for: open this view again afterwards." if shared.progress else ""
        return f"No old unknown has a likely new candidate.{so_far}"
    if shared.progress:
        return "The next pair comes as soon as its candidates are known."
    if left := len(shared.queue.waiting()):
        return f"Open with other reviewers, or about to be searched for: {counted(left, 'encounter')}."
    return "Nothing is left to review. Photos that are imported without names wait here."
