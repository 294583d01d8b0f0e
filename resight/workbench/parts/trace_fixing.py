"""Correcting the trace of a fin's trailing edge."""

import uuid
from collections.abc import Callable, Hashable
from dataclasses import dataclass

import streamlit as st

from reid_core.geometry import Trace, fitted, resize, size_of
from reid_core.media.encode import to_jpeg
from reid_core.patterns.fin.draft import TraceDraft
from reid_core.patterns.fin.tracing import MOST_PINS
from reid_core.profiles import FIN, Settings
from reid_core.segmentation.chip import Chip
from resight.widgets.trace_editor import moved_pins, show_trace_editor
from resight.workbench.parts.messages import announce, errors_shown
from resight.workbench.parts.waiting import wait_for
from resight.workbench.state.tasks import Task

SHOWN_SIDE = 2400
ADVICE = (
    "Drag **Tip** and **Base** to the ends of the trailing edge. Where the line strays, click the true edge to add a "
    "waypoint. Drag a waypoint to move it, and double-click it to remove it."
)


@dataclass(frozen=True)
class _Fixing:
    place: Hashable
    key: str
    opening: Task[tuple[TraceDraft, bytes]]
    save: Callable[[Trace | None], object]  # as it was when the editor opened, so that a later change is a conflict


def fixing_trace(place: Hashable) -> bool:
    """Shows the editor, if it was opened for this animal."""
    fixing = st.session_state.get("fixing-trace")
    if fixing is None or fixing.place != place:
        _close()
        return False
    with errors_shown():
        _show_editor(fixing, *wait_for(fixing.opening))
        return True
    _close()
    return False


def offer_trace_fix(
    place: Hashable, chip: Callable[[], Chip], settings: Settings, save: Callable[[Trace | None], object]
) -> None:
    def open_it(_: object) -> tuple[TraceDraft, bytes]:
        draft = TraceDraft(chip(), settings)
        return draft, to_jpeg(resize(draft.rgb, fitted(size_of(draft.rgb), SHOWN_SIDE)))

    def begin() -> None:
        key = f"trace-{uuid.uuid4().hex}"
        st.session_state["fixing-trace"] = _Fixing(place, key, Task("Tracing the edge", open_it), save)

    if settings.profile == FIN:
        st.button("Fix the trace", icon=":material/timeline:", on_click=begin)


def _close() -> None:
    st.session_state.pop("fixing-trace", None)


@st.fragment
def _show_editor(fixing: _Fixing, draft: TraceDraft, jpeg: bytes) -> None:
    buttons, trace, view = st.container(horizontal=True), None, draft.view
    st.caption(ADVICE)
    with st.container(), errors_shown():
        trace = draft.through(pins) if (pins := moved_pins(fixing.key)) else None
    line, first_pins = view.fractions((trace or draft.opened).points), view.fractions(draft.opened.pins)
    refusal = st.container()
    show_trace_editor(fixing.key, jpeg, view.width / view.height, line, first_pins, MOST_PINS)
    use = buttons.button("Use this trace", type="primary", disabled=trace is None)
    reset = draft.was_corrected and buttons.button("Go back to the automatic trace")
    if buttons.button("Cancel") or use or reset:
        with refusal, errors_shown():
            if use or reset:
                fixing.save(trace if use else None)
                announce(f"The candidates now come from {'your' if use else 'the automatic'} trace.")
            _close()
            st.rerun()
