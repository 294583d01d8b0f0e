"""The individuals of which only one flank is known."""

from collections import Counter

import streamlit as st

from reid_core.catalog.api import Catalog
from reid_core.catalog.summary import known_flanks
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.messages import plain
from resight.workbench.parts.tiles import one_page, show_thumbnail, tiles

TITLES = {"left": "Left only", "right": "Right only", "unknown": "Side not recorded"}


def show_one_sided(catalog: Catalog) -> None:
    flanks = known_flanks(catalog.record)
    counts = Counter(flanks.values())
    st.markdown(f"**{counts['both']:,}** of {counted(len(flanks), 'individual')} are known from both sides.")
    st.caption(
        "A left flank never matches a right one, so one that is known from the left and one that is known from the "
        "right may be the same animal. An encounter with photos of both sides joins them."
    )
    chosen = st.segmented_control(
        "Known from",
        list(TITLES),
        default=next((each for each in TITLES if counts[each]), "left"),
        required=True,
        format_func=lambda each: f"{TITLES[each]} ({counts[each]:,})",
        label_visibility="collapsed",
    )
    found = [each for each in catalog.individuals() if flanks.get(each.id) == chosen]
    for tile, each in tiles(one_page(found, f"flank-{chosen}"), "flanks"):
        with tile:
            show_thumbnail(catalog, catalog.animal(each.cover))
            if st.button(plain(each.name), f"flank-{each.id}", width="stretch"):
                st.session_state["individual"] = each.id
                session.clear("section")
                session.go_to("catalog")
