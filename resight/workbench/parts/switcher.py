"""Creating, opening and switching catalogs."""

from pathlib import Path

import streamlit as st

from resight.workbench import session
from resight.workbench.parts.backups import ask_restore
from resight.workbench.parts.messages import errors_shown, plain
from resight.workbench.parts.paths import ask_path
from resight.workbench.state import library


def show_switcher() -> None:
    with st.popover("Catalogs", icon=":material/folder_open:", key=session.fresh_key("switcher")):
        current = session.catalog().folder
        for folder in library.known_folders():
            icon = ":material/check:" if folder == current else ":material/folder:"
            if st.button(plain(folder.name), f"open-{folder}", help=plain(folder), icon=icon, type="tertiary"):
                with errors_shown():
                    _switch(folder)
        with st.form("create", border=False), errors_shown():
            name = st.text_input(
                "Name of a new catalog", placeholder="One population, such as Ol Pejeta zebras", width=340
            )
            if st.form_submit_button("Create", icon=":material/add:"):
                _switch(library.new_folder(name), create=True)
        with st.form("open", border=False), errors_shown():
            path = ask_path("Folder of a catalog elsewhere", "catalog-path")
            if st.form_submit_button("Open", icon=":material/folder_open:") and path:
                _switch(path)
        with st.expander("Restore a backup", icon=":material/settings_backup_restore:"):
            if restored := ask_restore():
                _switch(restored)


def _switch(folder: Path, create: bool = False) -> None:
    session.switch_catalog(folder, create)
    session.clear("switcher")
    session.clear("section")
    st.rerun()
