"""Progress bars."""

import time
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from resight.workbench.parts.messages import plain
from resight.workbench.state.tasks import Result, Task

HALF_WAY_SECONDS = 6  # for the bar of a stage that has no steps to count


def wait_for(task: Task[Result]) -> Result:
    """A click may end the waiting, but not the task."""
    place = st.empty()
    try:
        return task.result(partial(show_progress, place, task.started))
    finally:
        place.empty()


def show_progress(place: DeltaGenerator, started: float, stage: str, done: int, total: int) -> None:
    if total > 1:
        place.progress(min(done / total, 1.0), f"{plain(stage)}: {done:,} of {total:,}")
    else:
        seconds = time.monotonic() - started
        place.progress(seconds / (seconds + HALF_WAY_SECONDS), f"{plain(stage)}… {seconds:.0f} s")
