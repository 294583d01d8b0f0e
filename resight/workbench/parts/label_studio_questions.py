"""Changes from Label Studio that need a choice: both versions side by side, and a button under each."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from annotations.label_studio import questions
from annotations.label_studio.changes import Field
from annotations.label_studio.pictures import both_versions
from annotations.label_studio.questions import Question
from reid_core.catalog.api import Catalog
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.messages import announce, errors_shown, plain
from resight.workbench.parts.tiles import show_thumbnail, tiles

AT_A_TIME = 5


def show_questions(catalog: Catalog) -> None:
    if number := questions.count(catalog.record):
        st.subheader(counted(number, "question"))
        st.caption("The catalog keeps its own version until you choose.")
    for question in questions.open_questions(catalog.record, AT_A_TIME):
        with st.container(border=True, key=f"question-{question.id}"):
            _show_question(catalog, question)


def _show_question(catalog: Catalog, question: Question) -> None:
    st.markdown(f"**{_heading(question)}** · {plain(question.photo.file)}")
    take = partial(questions.take_theirs, catalog.record, question, session.author())
    columns = ours, theirs = st.columns(2)
    ours.markdown(f"In the catalog: **{_our_version(question)}**")
    theirs.markdown(f"From {plain(question.annotator)}: **{_their_version(question)}**")
    with errors_shown():
        for column, jpeg in zip(columns, both_versions(catalog, question), strict=True):
            column.image(jpeg, width=420)
    with ours:
        _choice("Keep the catalog’s", question, partial(questions.keep_ours, catalog.record, question))
    if not question.unknown_name:
        with theirs:
            _choice("Take the annotator’s", question, take)
        return
    with theirs:
        _choice("Add as a new individual", question, partial(take, new=True))
    if near := questions.near_names(catalog.record, question.theirs.individual or ""):
        st.caption("Or did they mean one of these?")
    for tile, name in tiles(near, f"near-{question.id}"):
        with tile:
            show_thumbnail(catalog, catalog.animals(name)[0])
            _choice(f"It is {plain(name)}", question, partial(take, name=name))


def _choice(label: str, question: Question, answer: Callable[[], None]) -> None:
    version = question.ours.version if question.ours else None  # a click on a version since replaced does nothing
    if st.button(label, f"answer-{question.id}-{version}-{label}"):
        with errors_shown():
            answer()
            announce("Saved. Label Studio gets it too.")
            st.rerun()


def _heading(question: Question) -> str:
    if question.ours is None:
        return "An annotator worked on an animal that was deleted here"
    if question.unknown_name:
        return "No individual has this name"
    if question.field == Field.EXISTENCE:
        return "An annotator deleted an animal that someone else changed"
    return f"Two versions of the {question.field}"


def _our_version(question: Question) -> str:
    return "deleted" if question.ours is None else _labels(question.ours.individual, question.ours.side, question)


def _their_version(question: Question) -> str:
    theirs = question.theirs
    return "deleted" if question.field == Field.EXISTENCE else _labels(theirs.individual, theirs.side, question)


def _labels(individual: str | None, side: str | None, question: Question) -> str:
    if question.field == Field.SIDE:
        return plain(f"{side or 'unknown'} side")
    return "this mask" if question.field == Field.MASK else plain(individual or "no name")
