"""The progress and the outcome of a catalog's long change."""

import streamlit as st

from reid_core.catalog.importing import ImportReport
from reid_core.catalog.joining import JoinReport
from reid_core.errors import ResightError
from resight.workbench import session
from resight.workbench.parts.import_status import show_report, show_running_imports
from resight.workbench.parts.joiner import show_join_report
from resight.workbench.parts.messages import show_error
from resight.workbench.parts.waiting import show_progress


def show_change() -> bool:
    """Tells whether one is still running, and the screen must wait. For an import job it need not."""
    opened, place = session.open_catalog(), st.container()
    with place:
        show_running_imports()
    if (change := opened.change) is None:
        return False
    if change.running:
        with place.container(border=True):
            _follow()
            st.caption("This goes on even if you leave the screen, as long as Resight is running.")
        return True
    if not change.failed and change.result() is None:
        return False
    with place.container(horizontal=True, vertical_alignment="top"):
        with st.container():
            try:
                if isinstance(outcome := change.result(), JoinReport):
                    show_join_report(outcome)
                else:
                    show_report(outcome or ImportReport())
            except ResightError as error:
                show_error(error)
        st.button("Dismiss", type="tertiary", icon=":material/close:", on_click=dismiss_change)
    return False


def dismiss_change() -> None:
    if not (opened := session.open_catalog()).changing:
        opened.change = None


@st.fragment(run_every=0.5)
def _follow() -> None:
    change = session.open_catalog().change
    if change is None or not change.running:
        st.rerun()
    show_progress(st.empty(), change.started, *change.progress)
