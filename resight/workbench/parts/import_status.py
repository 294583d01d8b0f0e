"""Imports under way, and how the others ended. It reads the record, so it also shows those run by command."""

from functools import partial

import streamlit as st

from annotations.formats.csv_sheet import as_sheet
from reid_core.catalog.import_jobs import ImportJob, ImportJobs, State
from reid_core.catalog.importing import ImportReport
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.messages import plain, show_error, show_lines

MOST_LINES = 500


def show_running_imports() -> None:
    if session.open_catalog().imports.running():
        _follow()


def show_ended_imports() -> None:
    jobs, place = session.open_catalog().imports, st.container()
    for job in jobs.all():
        if job.state != State.RUNNING:
            with place.container(border=True):
                _show_ending(jobs, job)


def show_report(report: ImportReport) -> None:
    summary = f"Imported {counted(report.photos, 'photo')} with {counted(report.animals, 'animal')}."
    if report.already_there:
        summary += f" Already in the catalog: {counted(report.already_there, 'photo')}."
    (st.success if report.photos else st.info)(summary, icon=":material/check_circle:")
    if report.failures:
        title = f"{counted(len(report.failures), 'file')} could not be imported"
        with st.expander(title, True, icon=":material/error:"):
            show_lines(report.failures[:MOST_LINES])
    for files, problem in ((report.flagged, "several animals and one name"), (report.no_animal, "no animal found")):
        if files:
            with st.expander(f"{counted(len(files), 'photo')} with {problem}", icon=":material/flag:"):
                st.caption("Settle these under **To check** on the Catalog screen.")
                show_lines(files[:MOST_LINES])


def time_left(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours:
        return f"about {hours} h {minutes} min left"
    return f"about {minutes} min left" if minutes else "less than a minute left"


@st.fragment(run_every=1)
def _follow() -> None:
    jobs = session.open_catalog().imports
    if not (running := jobs.running()):
        st.rerun()
    with st.container(border=True):
        for job in running:
            words = [f"**Importing {plain(job.title)}**", plain(job.stage)]
            words[-1] += f": {job.done:,} of {job.total:,}" if job.total > 1 else "…"
            words += [] if job.seconds_left is None else [time_left(job.seconds_left)]
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.progress(min(job.done / max(job.total, 1), 1.0), " · ".join(words))
                st.button("Cancel", f"cancel-import-{job.id}", on_click=jobs.end, args=(job, State.STOPPED))
        st.caption("You can work meanwhile, or close this tab. If Resight is closed, it goes on at the next start.")


def _show_ending(jobs: ImportJobs, job: ImportJob) -> None:
    report, finished = jobs.report(job), job.state == State.FINISHED
    ending = "has finished" if finished else "was stopped before the end. What it had done is kept"
    st.markdown(f"The import of **{plain(job.title)}** {ending}.")
    if job.error:
        show_error(job.error)
    show_report(report)
    with st.container(horizontal=True):
        if not finished:
            st.button("Go on", f"go-on-{job.id}", type="primary", on_click=jobs.go_on, args=(job.id,))
        if report.failures or report.already_there:
            st.download_button(
                "Skipped files and why",
                partial(skipped_sheet, jobs, job),
                "skipped-files.csv",
                "text/csv",
                key=f"skipped-{job.id}",
                icon=":material/download:",
                on_click="ignore",
            )
        st.button(
            "Dismiss", f"dismiss-{job.id}", type="tertiary", icon=":material/close:", on_click=jobs.dismiss, args=(job,)
        )


def skipped_sheet(jobs: ImportJobs, job: ImportJob) -> bytes:
    return as_sheet([("file", "why"), *jobs.skipped(job)])
