"""Making a correction from a button, and saying how it went."""

from collections.abc import Callable

import streamlit as st

from reid_core.errors import ResightError
from resight.workbench.parts.messages import announce, show_error


def attempt(correction: Callable[[], object], done: str = "Saved.") -> None:
    """For use as a callback, where the arguments are still those that the person saw. It may return its own message."""
    try:
        outcome = correction()
        announce(outcome if isinstance(outcome, str) else done)
    except ResightError as error:
        st.session_state["refusal"] = str(error)


def show_refusal() -> None:
    if refusal := st.session_state.pop("refusal", None):
        show_error(refusal)
