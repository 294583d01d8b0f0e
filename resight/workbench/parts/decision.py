"""Saying who an animal is."""

from collections.abc import Callable
from typing import TypeAlias

import streamlit as st

from reid_core.catalog.identification import Candidate, FoundAnimal
from reid_core.catalog.queries import next_name
from reid_core.errors import ResightError
from reid_core.names import tidy_name
from resight.workbench import session
from resight.workbench.parts.correcting import show_refusal
from resight.workbench.parts.messages import announce, plain
from resight.workbench.parts.stepping import move_on

SIDES = ["left", "right"]
Save: TypeAlias = Callable[[str | None, bool, str | None], None]  # the name, whether it is new, and the side


def ask_decision(
    found: FoundAnimal, candidate: Candidate | None, key: str, save: Save, joining: str = "The photo joins"
) -> None:
    """`key` changes with the animal and with each change to it."""
    st.session_state["deciding"] = key
    st.subheader("Your decision")
    show_refusal()
    names = [individual.name for individual in session.catalog().individuals()]
    side = found.recorded.side if found.recorded else None
    sides = SIDES if side in (None, *SIDES) else [*SIDES, side]
    hint = f"; looks like {plain(found.side)}" if found.side and not side else ""
    st.segmented_control(f"Side shown (optional{hint})", sides, default=side, key=f"side-{key}", width="stretch")
    if candidate:
        label = f"This is {plain(candidate.individual)}"
        arguments = save, key, candidate.individual
        st.button(label, type="primary", icon=":material/check:", width="stretch", on_click=_decide, args=arguments)
    new = st.popover("New individual", icon=":material/add:", width="stretch", key=f"new-{key}")
    with new.form(f"new-form-{key}", border=False):
        st.text_input("Name", next_name(session.catalog().record), key=f"new-name-{key}")
        st.form_submit_button("Add to the catalog", type="primary", on_click=_decide_typed, args=(save, key, True))
    known = st.popover(
        "Another known one", icon=":material/list:", width="stretch", disabled=not names, key=f"known-{key}"
    )
    with known.form(f"known-form-{key}", border=False):
        st.selectbox("Individual", names, None, key=f"known-name-{key}", placeholder="Type a name", width=260)
        st.form_submit_button("Confirm", type="primary", on_click=_decide_typed, args=(save, key, False))
    st.button("Can’t tell", icon=":material/question_mark:", width="stretch", on_click=_decide, args=(save, key, None))
    st.caption(f"{joining} the catalog, with the decision credited to {plain(session.author())}.")


def save_in_batch(number: int, name: str | None, new: bool, side: str | None) -> None:
    """Records who animal `number` of the photo on show is, and turns to the next animal or photo."""
    batch = session.batch()
    if batch is None or batch.shown is None:
        return
    others = batch.same_animal if number == 0 else ()
    decided = batch.catalog.decide(batch.shown, number, name, session.author(), new, others, side=side)
    announce(f"Saved {f'{len(others) + 1} photos' if others else decided.photo.name} as {name or 'can’t tell'}.")
    move_on(batch, decided)


def _decide_typed(save: Save, key: str, new: bool) -> None:
    _decide(save, key, st.session_state[f"{'new' if new else 'known'}-name-{key}"] or "", new)


def _decide(save: Save, key: str, name: str | None, new: bool = False) -> None:
    # The second click of a double click must not decide the animal that comes next.
    if st.session_state.get("deciding") != key:
        return
    try:
        save(None if name is None else tidy_name(name), new, st.session_state.get(f"side-{key}"))
    except ResightError as error:
        st.session_state["refusal"] = str(error)
        return
    st.session_state["deciding"] = None
