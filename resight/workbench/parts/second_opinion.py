"""Asks for a blind second opinion. Nothing here may show a name, a file or a date."""

from functools import partial
from string import ascii_uppercase

import streamlit as st

from annotations.review import second_review
from annotations.review.second_review import Question
from reid_core.catalog.api import Catalog
from reid_core.progress import Progress
from resight.widgets.pair_viewer import Key, Pair, new_presses, show_pair_viewer
from resight.workbench.parts.correcting import attempt
from resight.workbench.parts.messages import plain
from resight.workbench.parts.naming_oneself import ask_author
from resight.workbench.parts.side_by_side import large_picture
from resight.workbench.parts.waiting import wait_for
from resight.workbench.state.tasks import RecentTasks

VIEWER = "second-opinion"
SAME, NONE, UNSURE = Key("s", "Same as the one on show", primary=True), Key("n", "None of them"), Key("u", "Can’t tell")

_questions: RecentTasks[tuple[Question, Pair] | None] = RecentTasks(32)


def ask_second_opinion(catalog: Catalog) -> None:
    st.caption(
        "Name encounters that someone else decided, without seeing their answer. The animal may be among the "
        "candidates or not. Stop whenever you like: those done so far are a fair sample."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        reviewer = ask_author("Your name", "reviewer", for_this_tab=True, width=280)
        key = f"second-review-{catalog.folder}"
        if st.session_state.get(key, [None])[0] != reviewer:
            if not st.button("Start", type="primary", icon=":material/play_arrow:"):
                return
            st.session_state[key] = reviewer, catalog.record.revision
    # By the revision at which it was asked, so that others' work does not swap the question under the reviewer.
    task = _questions.get(
        (catalog, *st.session_state[key]), "Finding candidates", lambda progress: _ask(catalog, reviewer, progress)
    )
    if (asked := wait_for(task)) is None:
        del st.session_state[key]
        st.info(f"No encounter is left that someone other than {plain(reviewer)} named.", icon=":material/done_all:")
        return
    question, pair = asked
    for press in new_presses(VIEWER):
        if press.pair == pair.id:
            match = next(
                (each for each in question.candidates if each.id == press.right and press.key == SAME.key), None
            )
            attempt(partial(second_review.answer, catalog.record, question, reviewer, match, press.key != UNSURE.key))
            st.session_state[key] = reviewer, catalog.record.revision
            st.rerun()
    show_pair_viewer(VIEWER, [pair], [SAME, NONE, UNSURE])


def _ask(catalog: Catalog, reviewer: str, progress: Progress) -> tuple[Question, Pair] | None:
    revision = catalog.record.revision
    if (question := second_review.next_question(catalog, reviewer, progress)) is None:
        return None
    candidates = [
        large_picture(catalog, each, f"Candidate {letter}")
        for letter, each in zip(ascii_uppercase, question.candidates, strict=False)
    ]
    left = [large_picture(catalog, question.animal, "")]
    return question, Pair(f"{question.animal.key}-{revision}", left, candidates, ("Who is this?", "Candidates"))
