"""Joining another catalog to this one."""

import uuid
from functools import partial

import streamlit as st

from reid_core.catalog import queries
from reid_core.catalog.clashes import SAME, Clash, UnansweredClashes, names_here
from reid_core.catalog.joining import JoinReport
from reid_core.catalog.thumbnails import thumbnail
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.messages import errors_shown, plain, show_lines
from resight.workbench.parts.paths import ask_path, on_disk
from resight.workbench.parts.tiles import one_page
from resight.workbench.parts.waiting import wait_for
from resight.workbench.state.join_draft import JoinDraft, join_draft

ONE, TWO = "Same individual", "Different"
Answers = dict[str, str | None]


def show_joiner() -> None:
    key = session.fresh_key("join")
    path = ask_path("Path of the other catalog's folder, or of its backup", key)
    if file := st.file_uploader("Or upload its backup", "zip", key=f"{key}-file"):
        path = on_disk(file, "join")
    if st.session_state.get("joining", (None,))[0] != (asked := (session.catalog().folder, key, path)):
        st.session_state["joining"] = asked, uuid.uuid4().hex, {}
    if path is None:
        return
    _, visit, answers = st.session_state["joining"]
    draft = wait_for(join_draft(session.catalog(), path, visit))
    holds = f"{counted(draft.counts.photos, 'photo')} of {counted(draft.counts.individuals, 'individual')}"
    st.markdown(
        f"**{plain(draft.other.name)}** holds {holds}, and is not changed by joining. "
        f"Both catalogs use {counted(len(draft.clashes), 'name')}."
    )
    for clash in one_page(draft.clashes, f"clashes-{visit}"):
        _ask(draft, clash, answers, visit)
    unanswered = [each for each in draft.clashes if each.theirs.name not in answers]
    with st.container(horizontal=True):
        if st.button("Join", type="primary", icon=":material/merge:", disabled=bool(unanswered)):
            _start(draft, dict(answers))
        if unanswered:
            rest = counted(len(unanswered), "unanswered name")
            same = {each.theirs.name: SAME for each in unanswered}
            different = {each.theirs.name: each.another_name(draft.other.name) for each in unanswered}
            st.button(f"Same for {rest}", on_click=answers.update, args=(same,))
            st.button(f"Different for {rest}", on_click=answers.update, args=(different,))


def show_join_report(report: JoinReport) -> None:
    added = f"{counted(report.photos, 'photo')} and {counted(report.individuals, 'new individual')}"
    both = f" In both catalogs: {counted(report.already_there, 'photo')}." if report.already_there else ""
    st.success(f"Joined {plain(report.other)}: {added}.{both}", icon=":material/check_circle:")
    if report.failures:
        with st.expander(f"{counted(len(report.failures), 'photo')} could not be read", True, icon=":material/error:"):
            show_lines(report.failures)
    if report.disagreements:
        with st.expander(f"{counted(len(report.disagreements), 'animal')} named differently", icon=":material/flag:"):
            st.caption("They keep this catalog's names. Settle them under **To check** on the Catalog screen.")
            show_lines(report.disagreements)


def _ask(draft: JoinDraft, clash: Clash, answers: Answers, visit: str) -> None:
    name, key = clash.theirs.name, f"clash-{visit}-{clash.theirs.id}"
    ours, theirs, question = st.container(border=True).columns([1, 1, 2])
    for column, store, individual, where in (
        (ours, session.catalog().store, clash.ours, "Here"),
        (theirs, draft.other.store, clash.theirs, "There"),
    ):
        with column, errors_shown():
            st.caption(f"{where}: **{plain(individual.name)}**, {counted(individual.photos, 'photo')}")
            st.image(thumbnail(store, queries.animal(store.record, individual.cover)), width="stretch")
    with question:
        given = None if name not in answers else ONE if answers[name] is SAME else TWO
        st.session_state[key] = given
        st.radio(
            f"**{plain(name)}**",
            [ONE, TWO],
            key=key,
            index=None,
            horizontal=True,
            on_change=lambda: answers.update(
                {name: SAME if st.session_state[key] == ONE else clash.another_name(draft.other.name)}
            ),
        )
        if clash.shared_photos:
            st.caption(f"Both give this name in {counted(clash.shared_photos, 'photo')} that they share.")
        if given == TWO:
            answers[name] = st.text_input("New name for theirs", answers[name] or "", key=f"{key}-name")


def _start(draft: JoinDraft, answers: Answers) -> None:
    opened = session.open_catalog()
    try:
        names_here(opened.catalog.record, draft.other.record, answers)
    except UnansweredClashes:  # a name was given here in the meantime: compare again, keeping the answers
        asked, _, kept = st.session_state["joining"]
        st.session_state["joining"] = asked, uuid.uuid4().hex, kept
        st.rerun()
    opened.begin("Joining", partial(opened.catalog.join, draft.other, answers, session.author()))
    session.clear("join")
    session.clear("section")
    st.rerun()
