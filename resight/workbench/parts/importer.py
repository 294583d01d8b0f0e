"""Bringing photos into the catalog."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from reid_core.names import natural_order
from reid_core.sources import Entry, entries_from_uploads, read_source
from resight.workbench import session
from resight.workbench.parts.marking import crops_switch
from resight.workbench.parts.messages import counted, errors_shown, plain

FOLDER, FILES, PATH = "A folder", "Photos, a ZIP or a table", "A path on this computer"
NAMES_SHOWN = 12


def show_importer() -> None:
    way = st.segmented_control("Import from", [FOLDER, FILES, PATH], default=FOLDER, required=True)
    with errors_shown():
        entries, title = _from_path() if way == PATH else _from_upload(way == FOLDER)
        crops = crops_switch()
        if not entries:
            return
        wanted = [entry for entry in entries if entry.role in (None, "gallery")]
        _show_preview(wanted, len(entries) - len(wanted))
        if st.button(f"Import {counted(len(wanted), 'photo')}", type="primary", icon=":material/upload:"):
            opened, author = session.open_catalog(), session.author()
            opened.begin(
                "Importing", lambda progress: opened.catalog.import_photos(entries, crops, author, progress, title)
            )
            session.clear("import")
            session.clear("section")
            st.rerun()


def _from_upload(folder: bool) -> tuple[list[Entry], str | None]:
    files = st.file_uploader(
        "A folder with one subfolder for each individual, named after it"
        if folder
        else "Photos, a ZIP of folders, or a CSV table (columns *file* and *individual*) together with its photos",
        accept_multiple_files="directory" if folder else True,
        key=f"{session.fresh_key('import')}-{folder}",
    )
    if not files:
        return [], None
    tops = {file.name.split("/")[0] for file in files}
    return entries_from_uploads([(file.name, file.getvalue()) for file in files]), tops.pop() if len(
        tops
    ) == 1 else None


def _from_path() -> tuple[list[Entry], str | None]:
    path = ask_path("Path of a folder, ZIP or CSV table (quickest for large collections)", session.fresh_key("import"))
    if path is None:
        return [], None
    with st.spinner("Looking through it…"):
        return read_source(path), path.name


def ask_path(label: str, key: str) -> Path | None:
    typed = st.text_input(label, key=key).strip().strip("\"'")  # "Copy as path" adds quotes
    return Path(os.path.expanduser(typed)) if typed else None  # noqa: PTH111 (Path's raises for an unknown user)


def _show_preview(entries: Sequence[Entry], left_out: int) -> None:
    named = [entry.individual for entry in entries if entry.individual]
    photos = Counter(name.strip().casefold() for name in named)
    spelling = {name.strip().casefold(): name for name in reversed(named)}
    listed = [f"{spelling[key]} ({photos[key]})" for key in sorted(photos, key=natural_order)[:NAMES_SHOWN]]
    lines = [f"**Found {counted(len(entries), 'photo')} of {counted(len(photos), 'named individual')}.**"]
    if listed:
        lines.append(plain(", ".join(listed)) + (", …" if len(photos) > NAMES_SHOWN else ""))
    if unnamed := len(entries) - len(named):
        lines.append(f"Without a name: {counted(unnamed, 'photo')}, which will wait under **To check**.")
    if left_out:
        lines.append(f"Left out because the role is not *gallery*: {counted(left_out, 'row')}.")
    st.container(border=True).markdown("  \n".join(lines))
