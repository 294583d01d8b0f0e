"""The frame around every screen."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path

import streamlit as st
from streamlit.runtime.pages_manager import PagesManager

from resight.workbench.parts.messages import errors_shown, show_announcement
from resight.workbench.scripts import page_script
from resight.workbench.startup import start_up

PAGES = {
    "identify": "search",
    "video": "movie",
    "catalog": "photo_library",
    "annotate": "brush",
    "compare": "compare",
    "evaluate": "monitoring",
    "teach": "school",
    "train": "model_training",
    "history": "history",
    "label_studio": "sync",
    "visitors": "group",
}  # script: Material icon
_HERE = Path(__file__).parent


def show_workbench() -> None:
    start_up()
    st.set_page_config(page_title="Resight", page_icon=str(_HERE / "icon.svg"), layout="wide")
    st.logo(str(_HERE / "logo.svg"), size="large")
    st.html(_HERE / "style.css")
    pages = [
        st.Page(page_script(name), title=name.replace("_", " ").title(), icon=f":material/{icon}:")
        for name, icon in PAGES.items()
    ]
    st.navigation(pages, position="top").run()


def screen(show: Callable[[], None]) -> Callable[[], None]:
    """Marks the function that a script in pages/ calls."""

    @wraps(show)
    def framed() -> None:
        if PagesManager.uses_pages_directory:  # `streamlit run`, first opened at this page's address
            start_up()
            st.rerun()
        show_announcement()
        with errors_shown():
            show()

    return framed
