"""A picture on which the user clicks a spot or drags a box. Positions are fractions of its width and height."""

import base64
from pathlib import Path

import streamlit as st

_SCRIPT, _STYLE = (Path(__file__).with_suffix(suffix).read_text("utf-8") for suffix in (".js", ".css"))


def pick_spot(jpeg: bytes, key: str) -> tuple[float, float] | None:
    """The last spot clicked."""
    spot = _point_at(jpeg, "spot", "Click a spot on the animal", key)
    return (spot[0], spot[1]) if spot else None


def draw_box(jpeg: bytes, key: str) -> tuple[float, float, float, float] | None:
    """The left, top, right and bottom of the last box drawn."""
    box = _point_at(jpeg, "box", "Drag a box around the animal", key)
    return (box[0], box[1], box[2], box[3]) if box else None


def _point_at(jpeg: bytes, shape: str, label: str, key: str) -> list[float] | None:
    component = st.components.v2.component(
        "pointing", html='<div class="stage"><img draggable="false"><div hidden></div></div>', css=_STYLE, js=_SCRIPT
    )
    picture = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
    result = component(key=key, data={"picture": picture, "shape": shape, "label": label}, on_at_change=lambda: None)
    return result.get("at")
