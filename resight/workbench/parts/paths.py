"""Files that are named by a path on this computer, or uploaded where a path is needed."""

import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from reid_core.files import writing_whole


def ask_path(label: str, key: str, value: str = "") -> Path | None:
    typed = st.text_input(label, value, key=key).strip().strip("\"'")  # "Copy as path" adds quotes
    return Path(os.path.expanduser(typed)) if typed else None  # noqa: PTH111 (Path's raises for an unknown user)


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
