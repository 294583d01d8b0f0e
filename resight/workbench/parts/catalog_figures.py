"""A catalog's discovery curve and its sightings over time."""

import streamlit as st

from reid_core.catalog.api import Catalog
from reid_core.catalog.summary import PERIODS, Summary, summarise
from reid_core.wording import counted
from resight.workbench.parts.charts import MAIN, SECOND, count_axis, instant, show_chart, time_axis

HEIGHT = 320


def show_figures(catalog: Catalog) -> None:
    summary, counts = summarise(catalog.record), catalog.counts()
    if not summary.individuals:
        st.info("There are no results until some animals have a name.", icon=":material/info:")
        return
    figures = {
        "Individuals": summary.individuals,
        "Encounters": summary.encounters,
        "Individuals seen once": summary.seen_once,
        "Animals without a name": counts.animals - counts.named,
    }
    for column, (label, value) in zip(st.columns(len(figures), border=True), figures.items(), strict=True):
        column.metric(label, f"{value:,}")
    if summary.undated:
        st.caption(f"Left out of the charts for want of a date: {counted(summary.undated, 'encounter')}.")
    if summary.dated:
        discovery, over_time = st.columns(2)
        with discovery:
            _show_discovery(summary)
        with over_time:
            _show_over_time(summary)


def _show_discovery(summary: Summary) -> None:
    st.subheader("Discovery curve")
    by = st.segmented_control(
        "Against", ["Encounters", "Date"], default="Encounters", required=True, label_visibility="collapsed"
    )
    rows = [
        {"when": instant(day), "Date": day.isoformat(), "Encounters": encounters, "Individuals": individuals}
        for day, encounters, individuals in summary.discovery()
    ]
    x = time_axis("when") if by == "Date" else count_axis("Encounters")
    show_chart(
        rows,
        {"type": "line", "point": len(rows) < 60 and {"color": MAIN}},
        (None, HEIGHT),
        x=x,
        y=count_axis("Individuals"),
    )
    st.caption("The curve levels off once most of the population is known. Missed matches keep it rising.")


def _show_over_time(summary: Summary) -> None:
    st.subheader("Sightings over time")
    period = st.segmented_control(
        "By",
        list(PERIODS),
        default=summary.fitting_period,
        required=True,
        format_func=str.title,
        label_visibility="collapsed",
    )
    rows = [
        {
            "when": instant(each.start),
            "until": instant(each.start) + 0.9 * PERIODS[period] * 86_400_000,
            "From": each.start.isoformat(),
            "Kind": kind,
            "Encounters": count,
            "below": below,
            "above": below + count,
        }
        for each in summary.over_time(period)
        for kind, below, count in (
            ("Resighting", 0, each.encounters - each.new),
            ("New", each.encounters - each.new, each.new),
        )
    ]
    scale = {"domain": ["Resighting", "New"], "range": [MAIN, SECOND]}
    show_chart(
        rows,
        {"type": "rect"},
        (None, HEIGHT),
        x=time_axis("when"),
        x2={"field": "until"},
        y=count_axis("above") | {"title": "Encounters"},
        y2={"field": "below"},
        color={"field": "Kind", "scale": scale, "legend": {"orient": "top", "title": None}},
    )
    st.caption("An encounter counts once, however many frames it has.")
