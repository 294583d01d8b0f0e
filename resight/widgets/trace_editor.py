"""A fin's trace, with pins to drag. Positions are fractions of the picture's width and height."""

from pathlib import Path

import streamlit as st
from streamlit import runtime

from reid_core.arrays import Floats

_SCRIPT, _STYLE = (Path(__file__).with_suffix(suffix).read_text("utf-8") for suffix in (".js", ".css"))
_MARKUP = """<div class="window"><div class="stage"><img draggable="false" alt="The fin and its trace">
<svg viewBox="0 0 1 1" preserveAspectRatio="none"><polyline/><polyline/></svg><div class="pins"></div></div></div>
<label>Zoom <input type="range" min="1" max="6" step="0.1" value="1"></label>"""


def moved_pins(key: str) -> list[list[float]] | None:
    """None until the user has changed one."""
    return (st.session_state.get(key) or {}).get("pins")


def show_trace_editor(key: str, jpeg: bytes, aspect: float, line: Floats, pins: Floats, most_pins: int) -> None:
    """`pins` are those that it opens with; from then on the browser holds them."""
    data = {
        "key": key,
        "url": runtime.get_instance().media_file_mgr.add(jpeg, "image/jpeg", key),
        "aspect": aspect,
        "line": line.astype(float).round(5).tolist(),
        "pins": moved_pins(key) or pins.tolist(),
        "mostPins": most_pins,
    }
    component = st.components.v2.component("trace_editor", html=_MARKUP, css=_STYLE, js=_SCRIPT)
    component(key=key, data=data, on_pins_change=lambda: None)
