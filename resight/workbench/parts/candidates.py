"""The individuals that an animal is most like."""

import streamlit as st

from reid_core.catalog.api import Catalog
from reid_core.catalog.identification import Candidate, FoundAnimal
from resight.workbench.parts.messages import plain
from resight.workbench.parts.tiles import show_thumbnail, side_and_date, tiles

FIRST_SHOWN = 5


def pick_candidate(catalog: Catalog, found: FoundAnimal, key: str) -> Candidate | None:
    """The one whose evidence the user wants to see; at first, the best."""
    if not found.candidates:
        st.info("The catalog has no other named animal to compare this one with.", icon=":material/info:")
        return None
    key = f"candidate-{key}"
    chosen = next(
        (each for each in found.candidates if each.individual == st.session_state.get(key)), found.candidates[0]
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Candidates")
        show_all = len(found.candidates) > FIRST_SHOWN and st.toggle(f"Show {len(found.candidates)}", key="show-all")
    for tile, (rank, each) in tiles(
        list(enumerate(found.candidates, 1))[: None if show_all else FIRST_SHOWN], "candidates"
    ):
        with tile:
            show_thumbnail(catalog, each.animal)
            st.button(
                plain(f"{rank}. {each.individual}"),
                key=f"candidate-{rank}",
                type="primary" if each is chosen else "secondary",
                width="stretch",
                on_click=st.session_state.update,
                args=({key: each.individual},),
            )
            chance = None if each.probability is None else f"**{min(each.probability, 0.99):.0%} likely**"
            st.caption(" · ".join(filter(None, [chance, f"Score {each.score:.2f}", plain(side_and_date(each.animal))])))
    if found.p_new is None:
        st.caption(
            "This catalog has too few resightings to give probabilities. "
            "Scores only order the candidates, and even the best may be another animal."
        )
    else:
        st.caption(f"Chance that this animal is not in the catalog yet: **{found.p_new:.0%}**.")
    return chosen
