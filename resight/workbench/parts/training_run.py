"""The progress, the curves and the outcome of a catalog's latest training."""

import math

import streamlit as st

from reid_core.catalog.api import Catalog
from reid_core.catalog.training_runs import Status, TrainingRuns
from reid_core.learning.training.watching import Curves
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.messages import plain, show_error
from resight.workbench.state.training import is_training, start_training


def show_training_run(catalog: Catalog) -> bool:
    """Tells whether one is running."""
    runs, place = TrainingRuns(catalog.folder), st.container()
    if is_training(catalog):
        with place.container(border=True):
            _follow()
        return True
    if status := runs.latest():
        with place.container(border=True):
            _show_outcome(catalog, status)
            _show_curves(status.curves)
    return False


@st.fragment(run_every=1)
def _follow() -> None:
    catalog = session.catalog()
    if not is_training(catalog):
        st.rerun()
    runs = TrainingRuns(catalog.folder)
    status = runs.latest()
    if not status or not runs.is_running():
        st.progress(0, "Starting…" if not status or not status.ending else "One moment…")
        return
    steps = f": {status.done:,} of {status.total:,}" if status.total > 1 else "…"
    left = status.curves.seconds_left
    time_left = "" if not left else f" · about {counted(math.ceil(left / 60), 'minute')} left"
    st.progress(
        min(status.done / max(status.total, 1), 1.0),
        f"**{plain(status.request.name)}** · {plain(status.stage)}{steps}{time_left}",
    )
    _show_curves(status.curves)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Cancel", icon=":material/stop:", on_click=runs.cancel)
        st.caption("You can go on identifying, or close Resight: the training goes on.")


def _show_outcome(catalog: Catalog, status: Status) -> None:
    if status.failed:
        show_error(status.ending)
    elif status.ending:
        st.info(plain(status.ending), icon=":material/model_training:")
    else:
        st.warning(f"The training of {plain(status.request.name)} was cut short.", icon=":material/pause:")
        with st.container(horizontal=True):
            if st.button("Resume", type="primary", icon=":material/play_arrow:"):
                start_training(catalog, status.request, session.author())
                st.rerun()
            st.button("Give it up", on_click=TrainingRuns(catalog.folder).cancel)


def _show_curves(curves: Curves) -> None:
    if not (curves.loss or curves.validation):
        return
    charts = (curves.loss, "Loss (lower is better)"), (curves.validation, "Validation, % (higher is better)")
    for column, (points, label) in zip(st.columns(2), charts, strict=True):
        column.caption(label)
        if points:
            table = {"done": [100 * done for done, _ in points], "value": [value for _, value in points]}
            x = {"field": "done", "type": "quantitative", "title": "Training done (%)", "scale": {"domain": [0, 100]}}
            y = {"field": "value", "type": "quantitative", "title": None}
            mark = {"type": "line", "point": len(points) < 12}
            column.vega_lite_chart(table, {"mark": mark, "encoding": {"x": x, "y": y}}, height=200)
