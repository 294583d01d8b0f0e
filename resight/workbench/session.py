"""One browser tab's view of the server's state. It holds ids only."""

from pathlib import Path
from urllib.parse import unquote

import streamlit as st

from reid_core.catalog.api import Catalog, author_or_login
from reid_core.catalog.corrections import Corrections
from resight.workbench.scripts import page_script
from resight.workbench.state import library, team
from resight.workbench.state.batch import Batch, keep_batch, kept_batch
from resight.workbench.state.preferences import read_preferences


def open_catalog() -> library.OpenCatalog:
    if "folder" not in st.session_state or not Catalog.exists(st.session_state["folder"]):
        st.session_state["folder"] = str(library.starting_folder(author()))
    return library.opened(Path(st.session_state["folder"]))


def catalog() -> Catalog:
    return open_catalog().catalog


def switch_catalog(folder: Path, create: bool = False) -> None:
    st.session_state["folder"] = str(library.visit(folder, create, author()))
    st.session_state.pop("individual", None)


def author() -> str:
    if team.root:
        return unquote(st.context.headers[team.USER_HEADER])
    return author_or_login(st.session_state.get("tab-author") or read_preferences().author)


def corrections() -> Corrections:
    return catalog().correct(author())


def batch() -> Batch | None:
    kept = kept_batch(st.session_state.get("batch"))
    return kept if kept and kept.catalog is catalog() else None


def start_batch(new: Batch) -> None:
    keep_batch(new, instead_of=st.session_state.get("batch"))
    st.session_state["batch"] = new.id


def go_to(page: str) -> None:
    st.switch_page(page_script(page))


def fresh_key(name: str) -> str:
    """A key for a widget that `clear` empties, which is the only way to empty an uploader."""
    return f"{name}-{st.session_state.get(f'cleared-{name}', 0)}"


def clear(name: str) -> None:
    st.session_state[f"cleared-{name}"] = st.session_state.get(f"cleared-{name}", 0) + 1
