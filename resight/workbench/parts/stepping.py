"""Stepping through a batch's photos, and through each photo's animals."""

import streamlit as st

from reid_core.catalog.identification import Identification
from resight.workbench.parts.messages import plain
from resight.workbench.state.batch import Batch, first_undecided, is_decided


def pick_photo(batch: Batch) -> int:
    """From 0."""
    with st.container(horizontal=True, vertical_alignment="center"):
        heading, total = st.container(), len(batch.photos)
        page = st.pagination(total, key=_photo_key(batch), persist_state="session") if total > 1 else 1
        heading.subheader(plain(batch.photos[page - 1].name) + (f" :gray[· {page} of {total}]" if total > 1 else ""))
    return page - 1


def pick_animal(batch: Batch, identification: Identification) -> int:
    if (total := len(identification.animals)) == 1:
        return 0
    key = _animal_key(batch, identification)
    chosen = st.session_state.setdefault(key, first_undecided(identification) or 0)
    with st.container(horizontal=True, vertical_alignment="center"):
        for number in range(total):
            st.button(
                f"Animal {number + 1}",
                type="primary" if number == chosen else "secondary",
                icon=":material/check:" if is_decided(identification, number) else None,
                on_click=st.session_state.update,
                args=({key: number},),
            )
        st.caption("Each animal is decided on its own.")
    return int(chosen)


def move_on(batch: Batch, decided: Identification) -> None:
    """To the photo's next undecided animal, or else to the next photo. For use in a callback."""
    if (following := first_undecided(decided)) is not None:
        st.session_state[_animal_key(batch, decided)] = following
    elif (page := st.session_state.get(_photo_key(batch), 1)) < len(batch.photos):
        st.session_state[_photo_key(batch)] = page + 1


def _photo_key(batch: Batch) -> str:
    return f"photo-{batch.id}"


def _animal_key(batch: Batch, identification: Identification) -> str:
    return f"animal-{batch.id}-{identification.photo.digest}-{len(identification.animals)}"
