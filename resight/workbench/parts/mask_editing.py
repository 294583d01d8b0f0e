"""The mask editor, with the buttons that the screen around it asks for."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

import streamlit as st

from reid_core.errors import ResightError
from reid_core.geometry import Region
from resight.widgets.mask_editor import Button, latest_request, show_editor
from resight.workbench.parts.messages import errors_shown
from resight.workbench.state.drafts import OpenMask

Commands: TypeAlias = Mapping[Button, Callable[[Region | None], object]]  # each is given the mask, if it was changed


@st.fragment
def edit_mask(opened: OpenMask, key: str, commands: Commands) -> None:
    """The screen runs again after a command. One that raises leaves the drawing as it is."""
    key, draft = f"mask-{key}", opened.draft
    request = latest_request(key)
    button = next((each for each in commands if each.key == request.pressed), None)
    with st.container(), errors_shown():
        if button and st.session_state.get("mask-command") != (key, request.serial):
            st.session_state["mask-command"] = key, request.serial
            changed = bool(request.steps) and not button.discards
            region = draft.result(request.steps) if changed else None
            if changed and region is None:
                raise ResightError("Nothing is left of the mask. Undo a step, or delete the animal if it is none.")
            commands[button](region)
            st.rerun()
    if request.close_up:
        draft.prepare(request.close_up)
    pictures, outlines = opened.pictures(request.close_up), draft.outlines(request.steps)
    show_editor(key, draft.frame.box, draft.view, pictures, outlines, opened.others, list(commands))
