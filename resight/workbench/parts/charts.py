"""Charts, as Vega-Lite draws them in the page: nothing is fetched."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Any

import streamlit as st

MAIN, SECOND = "#2f9c82", "#d9822b"


def instant(day: date) -> float:
    """For a `time_axis`, on which no date moves with the browser's time zone."""
    return (date(day.year, day.month, day.day) - date(1970, 1, 1)) / timedelta(milliseconds=1)


def time_axis(field: str) -> dict[str, Any]:
    whole_days = "utchours(datum.value) ? '' : datum.label"
    axis = {"format": "%Y-%m-%d", "labelExpr": whole_days, "labelOverlap": "greedy", "labelSeparation": 12}
    return {"field": field, "type": "temporal", "title": None, "scale": {"type": "utc", "padding": 14}, "axis": axis}


def count_axis(field: str) -> dict[str, Any]:
    return {"field": field, "type": "quantitative", "axis": {"tickMinStep": 1, "format": ",d"}}


def show_chart(
    rows: Sequence[Mapping[str, object]], mark: Mapping[str, object], size: tuple[int | None, int], **encoding: object
) -> None:
    """Without a width it fills its place. Columns whose names start with a capital show when a point is pointed at."""
    tooltip = [{"field": name} for name in rows[0] if name[0].isupper()]
    spec = {"mark": {"color": MAIN, **mark}, "encoding": {**encoding, "tooltip": tooltip}}
    st.vega_lite_chart(list(rows), spec, width=size[0] or "stretch", height=size[1])
