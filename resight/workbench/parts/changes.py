"""The progress and the outcome of a catalog's long change."""

import streamlit as st

from reid_core.catalog.importing import ImportReport
from reid_core.errors import ResightError
from resight.workbench import session
from resight.workbench.parts.messages import counted, show_error, show_lines
from resight.workbench.parts.waiting import show_progress


def show_change() -> bool:
    """Tells whether one is still running."""
    opened, place = session.open_catalog(), st.container()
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
                _show_report(change.result() or ImportReport())
            except ResightError as error:
                show_error(error)
        st.button("Dismiss", type="tertiary", icon=":material/close:", on_click=dismiss_change)
    return False


def dismiss_change() -> None:
    if not (opened := session.open_catalog()).busy:
        opened.change = None


@st.fragment(run_every=0.5)
def _follow() -> None:
    change = session.open_catalog().change
    if change is None or not change.running:
        st.rerun()
    show_progress(st.empty(), change.started, *change.progress)


def _show_report(report: ImportReport) -> None:
    summary = f"Imported {counted(report.photos, 'photo')} with {counted(report.animals, 'animal')}."
    if report.already_there:
        summary += f" Already in the catalog: {counted(report.already_there, 'photo')}."
    (st.success if report.photos else st.info)(summary, icon=":material/check_circle:")
    if report.failures:
        with st.expander(
            f"{counted(len(report.failures), 'file')} could not be imported", True, icon=":material/error:"
        ):
            show_lines(report.failures)
    for files, problem in ((report.flagged, "several animals and one name"), (report.no_animal, "no animal found")):
        if files:
            with st.expander(f"{counted(len(files), 'photo')} with {problem}", icon=":material/flag:"):
                st.caption("Settle these under **To check** on the Catalog screen.")
                show_lines(files)
