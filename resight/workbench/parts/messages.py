"""Words on the screen."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import streamlit as st

from reid_core.errors import ResightError

# Streamlit finds emoji, arrows and links after it has read the escapes, so a zero-width space breaks those up.
_SHORTHAND = re.compile(r"(?=[:@])|(?<=www)(?=\.)|(?<=[-<>=~])(?=[-<>=])", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
LINES_IN_VIEW = 8


def plain(text: object) -> str:
    """Users' text, safe inside Markdown. Every label, caption, heading and message is Markdown."""
    return _PUNCTUATION.sub(r"\\\g<0>", _SHORTHAND.sub("\u200b", " ".join(str(text).split())))


def show_error(error: object) -> None:
    st.error(plain(error), icon=":material/error:")


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except ResightError as error:
        show_error(error)


def show_lines(lines: Sequence[object]) -> None:
    with st.container(height=200 if len(lines) > LINES_IN_VIEW else "content", border=False):
        st.text("\n".join(map(str, lines)))


def announce(text: str) -> None:
    """Says that something was done, on the next run of any screen."""
    st.session_state["announcement"] = text


def show_announcement() -> None:
    if text := st.session_state.pop("announcement", None):
        st.toast(plain(text), icon=":material/check_circle:")
