"""One individual's timeline, map and companions."""

from collections.abc import Callable, Sequence

import streamlit as st

from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import Individual
from reid_core.catalog.sightings import NEAR_KM, TOGETHER, Sighting, companions, sightings, track
from reid_core.wording import counted
from resight.workbench.parts.charts import MAIN, count_axis, instant, show_chart, time_axis
from resight.workbench.parts.messages import plain
from resight.workbench.parts.tiles import one_page

MAP_SIDE = 440
SMALLEST_MAP_KM = 0.5


def show_sightings(catalog: Catalog, individual: Individual, choose: Callable[[int], None]) -> None:
    """`choose` opens another individual's page."""
    seen = sightings(catalog.record, individual.id)
    _show_timeline(seen)
    places, others = st.columns(2)
    with places:
        _show_map(seen)
    with others:
        _show_companions(catalog, individual, choose)


def _in_words(sighting: Sighting) -> dict[str, object]:
    return {
        "Date": sighting.date.date().isoformat() if sighting.date else "",
        "Place": sighting.place or "",
        "Photos": sighting.photos,
        "Sides": ", ".join(sighting.sides),
    }


def _show_timeline(seen: Sequence[Sighting]) -> None:
    st.subheader("Timeline")
    rows = [{"when": instant(each.date), **_in_words(each)} for each in seen if each.date]
    undated = f", {len(seen) - len(rows):,} without a date" if len(rows) < len(seen) else ""
    st.caption(counted(len(seen), "encounter") + undated)
    if rows:
        show_chart(rows, {"type": "circle", "size": 140}, (None, 170), x=time_axis("when"), y=count_axis("Photos"))


def _show_map(seen: Sequence[Sighting]) -> None:
    st.subheader("Map")
    if not (points := track(seen)):
        st.caption("None of its photos has coordinates.")
        return
    # Only distances go into the chart, whose data can be saved from the page.
    rows = [
        {"east": east, "north": north, "order": at, **_in_words(each)} for at, (each, east, north) in enumerate(points)
    ]
    easts, norths = [each[1] for each in points], [each[2] for each in points]
    reach = 0.6 * max(max(easts) - min(easts), max(norths) - min(norths), SMALLEST_MAP_KM)

    def axis(field: str, values: list[float]) -> dict[str, object]:
        middle = (min(values) + max(values)) / 2
        scale = {"domain": [middle - reach, middle + reach], "nice": False, "zero": False}
        return {"field": field, "type": "quantitative", "title": f"km {field}", "scale": scale, "axis": {"grid": True}}

    mark = {"type": "line", "strokeWidth": 1, "point": {"size": 110, "color": MAIN}}
    show_chart(
        rows, mark, (MAP_SIDE, MAP_SIDE), x=axis("east", easts), y=axis("north", norths), order={"field": "order"}
    )
    latitude, longitude = points[0][0].location or (0, 0)
    st.caption(
        f"{counted(len(points), 'encounter')} with coordinates, joined in order of time. Distances are from the first, "
        f"at latitude {latitude:.4f}, longitude {longitude:.4f}."
    )


def _show_companions(catalog: Catalog, individual: Individual, choose: Callable[[int], None]) -> None:
    st.subheader("Companions")
    found = companions(catalog.record, individual.id)
    st.caption(
        f"{counted(len(found), 'individual')} seen in the same photo, or within {TOGETHER.seconds // 60} minutes and "
        f"{NEAR_KM * 1000:.0f} m. Without coordinates, the place’s name counts."
    )
    for each in one_page(found, f"companions-{individual.id}"):
        pictured = f", {each.same_photo} in one photo" if each.same_photo else ""
        label = f"**{plain(each.name)}** · {counted(each.encounters, 'encounter')}{pictured}"
        st.button(
            label, f"companion-{each.individual_id}", type="tertiary", on_click=choose, args=(each.individual_id,)
        )
