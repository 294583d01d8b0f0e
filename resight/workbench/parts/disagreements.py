"""How often second reviewers agree, and settling the cases where they do not."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from annotations.review import second_review
from annotations.review.second_review import Agreement, Disagreement
from reid_core.catalog.api import Catalog
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.correcting import attempt
from resight.workbench.parts.messages import plain
from resight.workbench.parts.side_by_side import offer_closer_look, show_side_by_side
from resight.workbench.parts.tiles import one_page
from resight.workbench.state.naming import suggested_name

AT_ONCE = 5


def show_agreement(catalog: Catalog) -> None:
    overall, reviewers, deciders = second_review.agreement(catalog.record)
    if not reviewers:
        st.info("No one has given a second opinion yet.", icon=":material/info:")
        return
    total, by_reviewer, by_decider = st.columns([1, 2, 2])
    total.metric("Agreement", _rate(overall))
    total.caption(f"{overall.agreed:,} agreed, {overall.differed:,} differed, {overall.unsure:,} could not tell.")
    by_reviewer.table(_table("Second reviewer", reviewers))
    by_decider.table(_table("First decider", deciders))
    waiting = second_review.open_disagreements(catalog.record)
    st.subheader(f"{counted(len(waiting), 'disagreement')} to settle")
    for each in one_page(waiting, "disagreements", AT_ONCE):
        with st.container(border=True):
            _show_disagreement(catalog, second_review.disagreement(catalog.record, each))


def _rate(agreement: Agreement) -> str:
    return "–" if agreement.rate is None else f"{agreement.rate:.0%}"


def _table(role: str, people: Mapping[str, Agreement]) -> list[dict[str, str]]:
    return [
        {role: plain(person), "Opinions": f"{sum(each):,}", "Can’t tell": f"{each.unsure:,}", "Agreement": _rate(each)}
        for person, each in people.items()
    ]


def _show_disagreement(catalog: Catalog, case: Disagreement) -> None:
    animal, match, fix = case.encounter[0], case.match, session.corrections()
    name, key = animal.individual or "", f"opinion-{case.id}"
    second = f"**{plain(match.individual)}**" if match else "none of those shown"
    st.markdown(f"{plain(case.decider)} said **{plain(name)}**. {plain(case.reviewer)} said {second}.")
    others = [each for each in catalog.animals(name) if each not in case.encounter]
    others.sort(key=lambda each: each.side != animal.side)
    rivals = [match] if match else []
    known = [(f"**{plain(each.individual)}**", each) for each in (*others[:1], *rivals)]
    show_side_by_side(catalog, [("**The encounter**", animal), *known], key)
    keep = partial(second_review.keep_first_answer, catalog.record, case, session.author())
    choices: dict[str, Callable[[], object]] = {f"It is {name}": keep}
    if match and (rival := match.individual):
        choices[f"It is {rival}"] = partial(fix.move, case.encounter, rival)
        choices[f"Merge {name} into {rival}"] = partial(fix.merge, name, rival)
    elif others:
        choices["It is a new individual"] = lambda: fix.split(case.encounter, suggested_name(catalog))
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, choice in choices.items():
            st.button(plain(label), f"{key}-{label}", on_click=attempt, args=(choice,))
        if rivals or others:
            offer_closer_look(catalog, case.encounter, [*rivals, *others], key)
