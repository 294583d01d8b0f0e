"""Backing a catalog up, and restoring one."""

from functools import partial
from pathlib import Path

import streamlit as st

from reid_core.catalog.backup import BackupReport, backup_name, restore_backup, write_backup
from reid_core.errors import ResightError
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.messages import errors_shown, plain, show_lines
from resight.workbench.parts.paths import ask_path, on_disk
from resight.workbench.parts.waiting import wait_for
from resight.workbench.state import library, team
from resight.workbench.state.tasks import Task

MOST_DOWNLOADED_BYTES = 300_000_000  # a download passes through memory


def show_backup() -> None:
    opened = session.open_catalog()
    st.subheader("Backup")
    st.caption("One file with the whole catalog, GPS positions included. You can go on working while it is written.")
    folder = ask_path(
        "Folder to save it in, best on another disk", "backup-folder", str(team.catalogs_folder() / "Backups")
    )
    writing = opened.backup is not None and opened.backup.running
    if st.button("Back up now", icon=":material/backup:", disabled=folder is None or writing) and folder:
        path = folder.absolute() / backup_name(opened.catalog.folder)
        opened.backup = Task("Backing up", partial(write_backup, opened.catalog.record, path))
    if opened.backup:
        with errors_shown():
            _show_written(wait_for(opened.backup))


def ask_restore() -> Path | None:
    """The new catalog's folder, once it is restored."""
    with st.form("restore", border=False), errors_shown():
        path = ask_path("Path of a backup to restore", "backup-path")
        file = st.file_uploader("Or upload it", "zip", key=session.fresh_key("restore"))
        name = st.text_input("Name for the restored catalog")
        if st.form_submit_button("Restore", icon=":material/settings_backup_restore:"):
            if (path := on_disk(file, "restore") if file else path) is None:
                raise ResightError("Give the path of a backup, or upload one.")
            wait_for(
                Task("Restoring", partial(restore_backup, path, folder := library.new_folder(name), within=team.root))
            )
            session.clear("restore")
            return folder
    return None


def _show_written(report: BackupReport) -> None:
    if not report.path.is_file():  # it has been moved since
        return
    st.success(f"Backed up {counted(report.photos, 'photo')} to {plain(report.path)}", icon=":material/check_circle:")
    if report.failures:
        st.warning(f"The catalog has lost {counted(len(report.failures), 'file')}, which the backup lacks too.")
        show_lines(report.failures)
    if report.path.stat().st_size <= MOST_DOWNLOADED_BYTES:
        st.download_button(
            "Download it",
            report.path.read_bytes,
            report.path.name,
            "application/zip",
            icon=":material/download:",
            on_click="ignore",
        )
