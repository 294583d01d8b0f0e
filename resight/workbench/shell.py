"""The frame around every screen."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path

import streamlit as st
from streamlit.runtime.pages_manager import PagesManager

from resight.workbench import session
from resight.workbench.parts.messages import errors_shown, plain, show_announcement
from resight.workbench.scripts import page_script
from resight.workbench.startup import start_up
from resight.workbench.state import team

PAGES = {
    "identify": "search",
    "review": "rule",
    "video": "movie",
    "catalog": "photo_library",
    "results": "insights",
    "trust": "verified",
    "annotate": "brush",
    "compare": "compare",
    "evaluate": "monitoring",
    "teach": "school",
    "train": "model_training",
    "history": "history",
    "label_studio": "sync",
    "visitors": "group",
}  # script: Material icon
MENUS = {
    "Check": ("trust", "annotate", "history"),
    "Improve": ("evaluate", "teach", "train"),
    "More": ("video", "compare", "label_studio", "visitors"),
}  # the other pages are in the bar itself
_HERE = Path(__file__).parent


def show_workbench() -> None:
    start_up()
    st.set_page_config(page_title="Resight", page_icon=str(_HERE / "icon.svg"), layout="wide")
    st.logo(str(_HERE / "logo.svg"), size="large")
    st.html(_HERE / "style.css")
    sections = {"": [name for name in PAGES if not menu_of(name)], **MENUS}
    pages = {title: list(map(_page, names)) for title, names in sections.items()}
    if team.root:
        pages["More"].append(st.Page(_show_account, title="Log out", icon=":material/logout:", url_path="account"))
    st.navigation(pages, position="top").run()


def menu_of(name: str) -> str | None:
    return next((title for title, names in MENUS.items() if name in names), None)


def title_of(name: str) -> str:
    return name.replace("_", " ").title()


def _page(name: str) -> st.Page:
    return st.Page(page_script(name), title=title_of(name), icon=f":material/{PAGES[name]}:")


def _show_account() -> None:
    st.write(f"You are logged in as **{plain(session.author())}**.")
    st.html(f'<form method="post" action="{team.LOGIN_PATH}">{team.LOG_OUT_BUTTON}</form>')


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
