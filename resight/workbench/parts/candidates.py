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
    wanted = st.session_state.get(f"candidate-{key}")
    chosen = next((each for each in found.candidates if each.individual == wanted), found.candidates[0])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Candidates")
        show_all = len(found.candidates) > FIRST_SHOWN and st.toggle(f"Show {len(found.candidates)}", key="show-all")
    for tile, (rank, each) in tiles(
        list(enumerate(found.candidates, 1))[: None if show_all else FIRST_SHOWN], "candidates"
    ):
        with tile:
            show_thumbnail(catalog, each.animal)
            choose_button(each, rank, each is chosen, key)
            describe_candidate(each)
    if found.p_new is None:
        st.caption(
            "This catalog has too few resightings to give probabilities. "
            "Scores only order the candidates, and even the best may be another animal."
        )
    else:
        st.caption(f"Chance that this animal is not in the catalog yet: **{found.p_new:.0%}**.")
    return chosen


def choose_button(candidate: Candidate, rank: int, chosen: bool, key: str, list_name: str = "candidate") -> None:
    st.button(
        plain(f"{rank}. {candidate.individual}"),
        key=f"{list_name}-{rank}",
        type="primary" if chosen else "secondary",
        width="stretch",
        on_click=st.session_state.update,
        args=({f"candidate-{key}": candidate.individual},),
    )


def describe_candidate(candidate: Candidate) -> None:
    chance = None if candidate.probability is None else f"**{min(candidate.probability, 0.99):.0%} likely**"
    st.caption(
        " · ".join(filter(None, [chance, f"Score {candidate.score:.2f}", plain(side_and_date(candidate.animal))]))
    )
