"""How to read a source: worksheet, columns, dates, clocks, keywords and detections."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from reid_core.sources import FIELDS, Preview, Question, ReadOptions, parse_column, parse_shift
from reid_core.sources.options import DATE_ORDERS, DAY_FIRST, EXTRA, FOLDER_FIELDS, IGNORE, MONTH_FIRST, YEAR_FIRST
from reid_core.wording import counted
from resight.workbench.parts.messages import errors_shown, plain
from resight.workbench.parts.paths import ask_path, on_disk
from resight.workbench.state.import_draft import ImportDraft

_WORDS = {
    DAY_FIRST: "Day first: 03/04 is 3 April",
    MONTH_FIRST: "Month first: 03/04 is 4 March",
    YEAR_FIRST: "Year first: 24-03-04 is 4 March 2024",
    "individual": "An individual",
    "place": "A place",
    "encounter": "One animal's encounter",
    IGNORE: "None of these",
}
_FIELD_WORDS = {EXTRA: "(keep as it is)", IGNORE: "(leave out)"}
_UNITS = (("d", 86400), ("h", 3600), ("m", 60), ("s", 1))


def ask(question: Question, draft: ImportDraft) -> None:
    with st.container(border=True):
        st.warning(plain(question.problem), icon=":material/help:")
        buttons = st.container(horizontal=True)
        for number, choice in enumerate(question.choices):
            label = _WORDS[choice] if question.option in ("dates", "folders") else choice
            if buttons.button(plain(label), f"answer-{draft.id}-{number}"):
                draft.options = draft.options.answering(question, choice)
                st.rerun()


def show_options(draft: ImportDraft, by_path: bool) -> bool:
    """Tells whether all that is typed could be understood."""
    options, seen = draft.options, draft.seen or Preview("", 0, 0, ())
    key, understood = f"{draft.id}-{hash(options)}", False  # so that an answer to a question shows in the widgets too
    with st.expander("Columns, dates, clocks, keywords and detections", icon=":material/tune:", key=f"how-{draft.id}"):
        options = _folders(_sheet(options, seen, key), seen, key)
        options = _columns(options, seen, key) if options == draft.options else options  # a sheet has its own headings
        if by_path and (seen.columns or options.photos or not draft.seen):
            photos = ask_path("Folder of the photos, if not beside the sheet", f"photos-{key}", options.photos or "")
            options = replace(options, photos=str(photos) if photos else None)
        with errors_shown():
            options = options if draft.seen else _typed_column(options, key)
            options, understood = _clocks(options, seen, key), True
        options = _detections(_keywords(options, seen, key), draft.id, key)
    if options != draft.options:
        draft.options = options
        st.rerun()
    return understood


def _sheet(options: ReadOptions, seen: Preview, key: str) -> ReadOptions:
    if len(seen.sheets) < 2:
        return options
    at = seen.sheets.index(options.sheet) if options.sheet in seen.sheets else None
    sheet = st.selectbox("Worksheet", seen.sheets, at, key=f"sheet-{key}", placeholder="Automatic", width=360)
    return options if sheet in (None, options.sheet) else replace(options, sheet=sheet, columns=())


def _folders(options: ReadOptions, seen: Preview, key: str) -> ReadOptions:
    if seen.kind not in ("folder", "ZIP", "upload"):
        return options
    at = FOLDER_FIELDS.index(options.folders) if options.folders else 0
    folders = st.selectbox("Each subfolder is named after its", FOLDER_FIELDS, at, key=f"folders-{key}", width=360)
    return options if folders == FOLDER_FIELDS[at] else replace(options, folders=folders)


def _typed_column(options: ReadOptions, key: str) -> ReadOptions:
    """For a sheet that cannot be read at all, so that its headings are not known."""
    typed = st.text_input("Say what a column holds", key=f"typed-{key}", placeholder="Site=extra", width=360)
    if not typed.strip():
        return options
    heading, field = parse_column(typed)
    return replace(options, columns=tuple((dict(options.columns) | {heading: field}).items()))


def _columns(options: ReadOptions, seen: Preview, key: str) -> ReadOptions:
    if not seen.columns:
        return options
    st.markdown("**What each column holds**")
    grid, chosen = st.container(horizontal=True), dict(options.columns)
    for number, (heading, found) in enumerate(seen.columns):
        shown = chosen.get(heading, found)
        choices = list(dict.fromkeys([*FIELDS, shown]))
        field = grid.selectbox(
            plain(heading),
            choices,
            choices.index(shown),
            lambda each: _FIELD_WORDS.get(each, each.replace("_", " ")),
            key=f"column-{number}-{key}",
            width=180,
        )
        if field != shown:  # it takes the field from any column that was given it before
            chosen = {name: each for name, each in chosen.items() if each != field or field in _FIELD_WORDS}
            chosen[heading] = field
    orders = [None, *DATE_ORDERS]
    dates = st.selectbox(
        "Dates",
        orders,
        orders.index(options.dates),
        lambda each: _WORDS[each] if each else "Ask if one could mean two days",
        key=f"dates-{key}",
        placeholder="Ask if one could mean two days",
        width=360,
    )
    return replace(options, columns=tuple(chosen.items()), dates=dates)


def _clocks(options: ReadOptions, seen: Preview, key: str) -> ReadOptions:
    st.markdown("**Shift a wrong clock**")
    st.caption("Write what to add, such as +1h, -2d3h30m or +1y. The photos themselves are not changed.")
    shifts, grid = dict(options.shift_clock), st.container(horizontal=True)
    spans = {
        each.name: f"{counted(each.photos, 'photo')} read: {each.first} to {each.last}" if each.first else "No dates"
        for each in seen.cameras
    }
    typed = {
        camera: grid.text_input(
            plain(camera) or "All cameras",
            _amount(shifts.get(camera, 0)),
            key=f"clock-{number}-{key}",
            help=plain(spans[camera]) if camera in spans else None,
            width=180,
        )
        for number, camera in enumerate(dict.fromkeys(["", *spans, *shifts]))
    }
    seconds = {camera: parse_shift(amount)[1] for camera, amount in typed.items() if amount.strip()}
    one_folder = grid.text_input("One folder", key=f"clock-folder-{key}", placeholder="FOLDER=+1h", width=180)
    seconds |= [parse_shift(one_folder)] if one_folder.strip() else []
    return replace(options, shift_clock=tuple((camera, each) for camera, each in seconds.items() if each))


def _amount(seconds: int) -> str:
    """As `parse_shift` reads it."""
    rest, parts = abs(seconds), []
    for unit, length in _UNITS:
        count, rest = divmod(rest, length)
        parts += [f"{count}{unit}"] if count else []
    return ("-" if seconds < 0 else "+") + "".join(parts) if parts else ""


def _keywords(options: ReadOptions, seen: Preview, key: str) -> ReadOptions:
    parents = list(dict.fromkeys(filter(None, [*seen.keyword_parents, options.keyword_parent])))
    parent = st.selectbox(
        "**Names are keywords** under this parent, in Lightroom or digiKam",
        parents,
        parents.index(options.keyword_parent) if options.keyword_parent else None,
        key=f"parent-{key}",
        placeholder="Choose or type one, such as Individual",
        accept_new_options=True,
        width=480,
    )
    return replace(options, keyword_parent=parent)


def _detections(options: ReadOptions, draft_id: str, key: str) -> ReadOptions:
    file = st.file_uploader("**Detections** from MegaDetector, SpeciesNet or COCO", "json", key=f"found-{draft_id}")
    path: Path | None = (
        on_disk(file, "detections")
        if file
        else ask_path("Or the path of that file, or of YOLO's labels", f"found-path-{draft_id}")
    )
    threshold = options.threshold
    if path:
        threshold = st.slider("Leave out detections less confident than", 0.0, 1.0, threshold, 0.05, key=f"sure-{key}")
    return replace(options, detections=str(path) if path else None, threshold=threshold)


def uploaded_detections(draft: ImportDraft) -> Path | None:
    file = st.session_state.get(f"found-{draft.id}")
    return on_disk(file, "detections") if file else None
