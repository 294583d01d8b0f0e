"""Bringing photos into the catalog."""

from collections.abc import Hashable
from functools import partial
from pathlib import Path

import streamlit as st

from reid_core.catalog.import_jobs import ImportRequest
from reid_core.errors import ResightError
from reid_core.sources import Preview, Question
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.import_options import ask, show_options, uploaded_detections
from resight.workbench.parts.joiner import show_joiner
from resight.workbench.parts.marking import crops_switch
from resight.workbench.parts.messages import errors_shown, plain, show_error, show_lines
from resight.workbench.parts.paths import ask_path
from resight.workbench.parts.waiting import wait_for
from resight.workbench.state.import_draft import ImportDraft, Source
from resight.workbench.state.tasks import Task

FOLDER, FILES, PATH, CATALOG = "A folder", "Photos, a ZIP or a table", "A path", "Another catalog"
NAMES_SHOWN, MOST_MISSING_SHOWN = 12, 200


def show_importer() -> None:
    way = st.segmented_control("Import from", [FOLDER, FILES, PATH, CATALOG], default=FOLDER, required=True)
    with errors_shown():
        if way == CATALOG:
            show_joiner()
            return
        source, source_id = _from_path() if way == PATH else _from_upload(way == FOLDER)
        crops = crops_switch()
        if source:
            draft = st.session_state.get("import-draft")
            if draft is None or draft.source_id != source_id:
                draft = st.session_state["import-draft"] = ImportDraft(source_id)
            _show_draft(draft, source, crops)


def _from_upload(folder: bool) -> tuple[Source | None, Hashable]:
    files = st.file_uploader(
        "A folder with one subfolder for each individual, named after it"
        if folder
        else "Photos, a ZIP, or a CSV or Excel sheet together with its photos",
        accept_multiple_files="directory" if folder else True,
        key=f"{session.fresh_key('import')}-{folder}",
        help="An upload passes through memory. For more than a gigabyte or two, give a path instead.",
    )
    return [(file.name, file.getvalue()) for file in files or ()], hash(tuple(file.file_id for file in files or ()))


def _from_path() -> tuple[Source | None, Hashable]:
    key = session.fresh_key("import")
    path = ask_path("Path of a folder, memory card, ZIP or sheet (best for large collections)", key)
    return path, (key, path)


def _show_draft(draft: ImportDraft, source: Source, crops: bool) -> None:
    seen = None
    with st.container():
        try:
            seen = draft.seen = wait_for(draft.preview(source))
            _show_preview(seen)
        except Question as question:
            ask(question, draft)
        except ResightError as error:
            show_error(error)
    understood = show_options(draft, isinstance(source, Path))
    if seen and st.button(
        f"Import {counted(seen.photos, 'photo')}",
        type="primary",
        icon=":material/upload:",
        disabled=not (understood and seen.photos),
    ):
        _start(draft, source, crops)
        session.clear("import")
        session.clear("section")
        st.rerun()


def _start(draft: ImportDraft, source: Source, crops: bool) -> None:
    jobs, author, detections = session.open_catalog().imports, session.author(), uploaded_detections(draft)
    path, files = (source, ()) if isinstance(source, Path) else (None, source)
    request, tops = ImportRequest(path, crops, draft.options), {name.split("/")[0] for name, _ in files}
    title = path.resolve().name or str(path) if path else tops.pop() if len(tops) == 1 else counted(len(files), "file")
    if files or detections:
        wait_for(Task("Keeping the upload", partial(jobs.add_upload, request, files, detections, title, author)))
    else:
        jobs.add(request, title, author)


def _show_preview(seen: Preview) -> None:
    found = f"Found {counted(seen.photos, 'photo')} of {counted(seen.names, 'named individual')}."
    lines = [f"**{found}** Read as: {plain(seen.kind)}."]
    if listed := ", ".join(f"{name} ({photos})" for name, photos in seen.individuals[:NAMES_SHOWN]):
        lines.append(plain(listed) + (", …" if seen.names > NAMES_SHOWN else ""))
    counts = {
        "Without a name, and so left for review": (seen.unnamed, "photo"),
        "Come with a box or a mask": (seen.boxes, "animal"),
        "Listed as holding no animal": (seen.blank, "photo"),
        "Left out because the role is not *gallery*": (seen.left_out, "row"),
        "Skipped, as clips go to the Video screen": (seen.clips, "clip"),
    }
    lines += [f"{what}: {counted(number, noun)}." for what, (number, noun) in counts.items() if number]
    lines += [
        f"{plain(each.name) or 'Camera not named'}: {_moment(each.first)} to {_moment(each.last)}."
        for each in seen.cameras
        if each.first and each.last
    ]
    if seen.cameras and seen.sampled < seen.photos:
        lines.append(f"The cameras and their dates are from a sample of {counted(seen.sampled, 'photo')}.")
    with st.container(border=True):
        st.markdown("  \n".join(lines))
        if seen.rows:
            fields = dict.fromkeys(field for row in seen.rows for field, value in row.items() if value)
            st.dataframe({field: [row.get(field, "") for row in seen.rows] for field in fields}, hide_index=True)
            st.caption("The first photos, as they will be recorded.")
        if seen.missing:
            st.warning(f"Listed but not there, and so to be skipped: {counted(len(seen.missing), 'file')}.")
            show_lines(seen.missing[:MOST_MISSING_SHOWN])


def _moment(iso: str) -> str:
    return plain(iso[:16].replace("T", " "))
