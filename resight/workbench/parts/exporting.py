"""Export: choose a format and what goes into it, read what was left out, and download."""

import uuid
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from annotations.formats import FORMATS, Format
from annotations.formats.choices import ANY_SIDE, CLASSES, EXACT, LEFT, OCCASIONS, RIGHT, ROUNDED, TYPED
from annotations.review.grading import count_ungraded, grade_as_suggested
from reid_core.catalog.api import Catalog
from reid_core.sources.options import DAY_FIRST, MONTH_FIRST, YEAR_FIRST
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.messages import errors_shown, plain
from resight.workbench.parts.paths import ask_path, on_disk
from resight.workbench.parts.waiting import wait_for
from resight.workbench.state.exports import Prepared, Request, preparing
from resight.workbench.state.tasks import Task

RANGES = "a table of date ranges"
_SIDES = {None: "Automatic", LEFT: "Left only", RIGHT: "Right only", ANY_SIDE: "All sides"}
_GRADES = {None: "Any, or not graded", 1: "Graded 1 or better", 2: "2 or better", 3: "3 only"}
_ORDERS = {None: "Not said", DAY_FIRST: "3 April", MONTH_FIRST: "March 4", YEAR_FIRST: "Mine begin with the year"}
_LOCATIONS = {None: "Left out", ROUNDED: "Rounded to about 11 km", TYPED: "As typed, without GPS", EXACT: "Exact"}


def show_exporter(catalog: Catalog) -> None:
    name = st.selectbox("Format", FORMATS, format_func=lambda each: FORMATS[each].title, key="export-format", width=360)
    chosen = FORMATS[name]
    st.caption(chosen.about)
    with st.container(horizontal=True):
        choices = _pick_filters()
    if choices["min_quality"]:
        _offer_grading(catalog)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choices |= _pick_for(chosen, name)
    if choices.get("occasion") == RANGES:
        upload = st.file_uploader("Occasions: a CSV or Excel table with the columns start and end", key="export-ranges")
        choices["occasion"] = on_disk(upload, "occasions") if upload else None
        choices["dates"] = _pick("A date such as 03/04/2024 is", _ORDERS, "dates", "Only matters where both could be.")
    save_to = None
    if choices.get("photos"):
        save_to = ask_path("Full path of a new folder or ZIP to write (leave empty for a download)", "export-save-to")
    request = Request(name, tuple(choices.items()), save_to)
    if st.button("Prepare the export", type="primary", disabled=choices.get("occasion", "") is None):
        st.session_state["export"] = catalog.folder, hash(request), catalog.record.revision, uuid.uuid4().hex
    folder, asked, revision, attempt = st.session_state.get("export", (None, 0, 0, ""))
    if (folder, asked) != (catalog.folder, hash(request)):
        return
    with errors_shown():
        task = preparing(catalog, attempt, request)
        try:
            prepared = wait_for(task)
        finally:
            if task.failed:  # tried again only when asked again
                del st.session_state["export"]
        if revision != catalog.record.revision:
            st.warning("The catalog has changed since this export was prepared. Prepare it again to include that.")
        _show_prepared(prepared)


def _pick(label: str, options: dict[Any, str], key: str, hint: str) -> Any:
    meanings = {words: value for value, words in options.items()}
    return meanings[st.selectbox(label, meanings, key=f"export-{key}", help=hint, width=240)]


def _pick_filters() -> dict[str, Any]:
    automatic = "Automatic keeps all sides, unless a capture history could then count one animal as two."
    return {
        "side": _pick("Side", _SIDES, "side", automatic),
        "min_quality": _pick("Photo quality", _GRADES, "quality", "As a person graded it, from 1 (poor) to 3."),
        "min_distinctiveness": _pick("Distinctiveness", _GRADES, "marks", "An individual's best grade counts."),
    }


def _offer_grading(catalog: Catalog) -> None:
    if ungraded := count_ungraded(catalog):
        st.caption(f"Without a grade, and so left out: {counted(ungraded, 'named animal')}. History can undo grading.")
        if st.button("Grade them as suggested", help="By each animal's size, sharpness, exposure and mask."):
            with errors_shown():
                wait_for(Task("Grading", partial(grade_as_suggested, catalog, session.author())))
                st.rerun()


def _pick_for(chosen: Format, name: str) -> dict[str, Any]:
    choices: dict[str, Any] = {}
    if "occasion" in chosen.asks:
        periods = {each: each.capitalize() for each in (*OCCASIONS, RANGES)}
        choices["occasion"] = _pick("Occasion", periods, "occasion", "Weeks start on Monday.")
    if "locations" in chosen.asks:  # asked anew for each format, so that a choice is never carried over unseen
        choices["locations"] = _pick("Locations", _LOCATIONS, f"locations-{name}", "Locations endanger animals.")
    if "classes" in chosen.asks:
        classes = {each: each.capitalize() for each in CLASSES}
        choices["classes"] = _pick("Classes", classes, "classes", "What a detector trained on it learns to tell apart.")
    if "species" in chosen.asks:
        hint = "Needed where the catalog records none."
        choices["species"] = st.text_input(
            "Species", key="export-species", placeholder="Genus species", help=hint, width=240
        )
    if "time_zone" in chosen.asks:
        hint = "What the cameras were set to, such as UTC+3 or Europe/Oslo."
        choices["time_zone"] = st.text_input("Time zone", key="export-zone", help=hint, width=240)
    if "photos" in chosen.asks:
        choices["photos"] = st.checkbox("With photos", True, key="export-photos")
    return choices


def _show_prepared(prepared: Prepared) -> None:
    report, path = prepared.report, prepared.path
    with st.container(border=True):
        st.markdown(f"**{plain(report.contents)}.**")
        st.markdown("\n".join(f"- {plain(line)}" for line in (*report.omissions, *report.notes)))
        if prepared.is_download:
            _offer(path)
        else:
            st.caption("Too large to download. Until Resight stops, it is at:" if prepared.scratch else "Written to:")
            st.code(str(path), language=None)


def _offer(path: Path) -> None:
    label = f"Download {plain(path.name)}"
    st.download_button(label, path.read_bytes, path.name, icon=":material/download:", on_click="ignore")
