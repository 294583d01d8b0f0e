"""What a YOLO with names takes an animal for."""

import streamlit as st

from reid_core.catalog.identification import FoundAnimal
from resight.workbench.parts.messages import plain


def show_hints(found: FoundAnimal) -> None:
    if found.hints is not None:
        hints = ", ".join(f"**{plain(hint.individual)}** {hint.score:.2f}" for hint in found.hints)
        st.caption(
            f"Hint from the YOLO with names: {hints or 'none'}",
            help="A second opinion, with scores from 0 to 1. It knows no newcomer, and does not change the candidates.",
        )
