"""Files that are named by a path, or uploaded where a path is needed."""

import shutil
import tempfile
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from reid_core.files import writing_whole
from resight.workbench.parts.messages import errors_shown
from resight.workbench.state import team


def ask_path(label: str, key: str, value: str = "") -> Path | None:
    """None while it is empty, or out of the user's reach."""
    hint = f"Under {team.root}" if team.root else None
    typed = st.text_input(label, value, key=key, placeholder=hint).strip().strip("\"'")  # "Copy as path" adds quotes
    with errors_shown():
        return team.reachable(typed) if typed else None
    return None


def on_disk(file: UploadedFile, use: str) -> Path:
    """It stays until the app ends, or until another is uploaded for the same `use` in this tab."""
    path = Path(_scratch().name, file.file_id, Path(file.name).name)
    if (former := st.session_state.get(f"on-disk-{use}", path.parent)) != path.parent:
        shutil.rmtree(former, ignore_errors=True)
    st.session_state[f"on-disk-{use}"] = path.parent
    if not path.is_file():
        with writing_whole(path) as stream:
            stream.write(file.getbuffer())
    return path


@cache
def _scratch() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="resight-uploads-", ignore_cleanup_errors=True)
