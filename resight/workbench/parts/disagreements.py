"""How often second reviewers agree, and settling the cases where they do not."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from annotations.review.disagreements import Disagreement, disagreement, open_disagreements, settle
from annotations.review.second_review import Agreement, agreement
from reid_core.catalog.api import Catalog
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.correcting import attempt
from resight.workbench.parts.messages import plain
from resight.workbench.parts.side_by_side import offer_closer_look, show_side_by_side
from resight.workbench.parts.tiles import one_page

AT_ONCE = 5


def show_agreement(catalog: Catalog) -> None:
    overall, reviewers, deciders = agreement(catalog.record)
    if not reviewers:
        st.info("No one has given a second opinion yet.", icon=":material/info:")
        return
    total, by_reviewer, by_decider = st.columns([1, 2, 2])
    total.metric("Agreement", _rate(overall))
    total.caption(f"{overall.agreed:,} agreed, {overall.differed:,} differed, {overall.unsure:,} could not tell.")
    by_reviewer.table(_table("Second reviewer", reviewers))
    by_decider.table(_table("First decider", deciders))
    waiting = open_disagreements(catalog.record)
    st.subheader(f"{counted(len(waiting), 'disagreement')} to settle")
    for each in one_page(waiting, "disagreements", AT_ONCE):
        with st.container(border=True):
            _show_disagreement(catalog, disagreement(catalog, each))


def _rate(agreement: Agreement) -> str:
    return "–" if agreement.rate is None else f"{agreement.rate:.0%}"


def _table(role: str, people: Mapping[str, Agreement]) -> list[dict[str, str]]:
    return [
        {role: plain(person), "Opinions": f"{sum(each):,}", "Can’t tell": f"{each.unsure:,}", "Agreement": _rate(each)}
        for person, each in people.items()
    ]


def _show_disagreement(catalog: Catalog, case: Disagreement) -> None:
    animal, match, key = case.encounter[0], case.match, f"opinion-{case.id}"
    second = f"**{plain(match.individual)}**" if match else "none of those shown"
    st.markdown(f"{plain(case.decider)} said **{plain(animal.individual)}**. {plain(case.reviewer)} said {second}.")
    rivals = [match] if match else []
    known = [(f"**{plain(each.individual)}**", each) for each in (*case.others[:1], *rivals)]
    show_side_by_side(catalog, [("**The encounter**", animal), *known], key)
    with st.container(horizontal=True, vertical_alignment="center"):
        for answer, label in case.answers.items():
            choice = partial(settle, catalog, case, answer, session.author())
            st.button(plain(label), f"{key}-{answer}", on_click=attempt, args=(choice,))
        if rivals or case.others:
            offer_closer_look(catalog, case.encounter, [*rivals, *case.others], key)
