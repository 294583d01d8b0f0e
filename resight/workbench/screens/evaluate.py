"""Evaluate: how well matching works on the user's own catalog."""

from contextlib import suppress
from typing import Any

import streamlit as st

from reid_core.catalog.api import Catalog
from reid_core.errors import Conflict
from reid_core.learning.evaluation import Evaluation
from reid_core.methods import FUSION, METHODS
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.messages import plain
from resight.workbench.parts.tiles import show_thumbnail
from resight.workbench.parts.waiting import wait_for
from resight.workbench.shell import screen
from resight.workbench.state.tasks import RecentTasks

MISSES_SHOWN = 8
FIGURES = {"top1": "First", "top5": "In the first 5", "top10": "In the first 10", "mAP": "mAP"}

_evaluations: RecentTasks[Evaluation] = RecentTasks(4)


@screen
def show() -> None:
    catalog = session.catalog()
    st.title("Evaluate")
    st.caption(f"Hides some named photos of **{plain(catalog.folder.name)}** at a time, and sees if they are matched.")
    if catalog.counts().individuals < 2:
        st.info("This needs photos of at least two named individuals. Import some on the Catalog screen.")
        return
    _show_fit(catalog)
    key = f"evaluated-{catalog.folder}"
    if st.button("Evaluate this catalog", type="primary", icon=":material/play_arrow:"):
        st.session_state[key] = catalog.record.revision
    if key not in st.session_state:
        return
    task = _evaluations.get(
        (catalog, st.session_state[key]), "Evaluating", lambda progress: catalog.evaluate(FUSION, progress)
    )
    evaluation = wait_for(task)
    if st.session_state[key] != catalog.record.revision:
        st.warning("The catalog has changed since this was measured.")
    _show_figures(evaluation)
    _show_misses(catalog, evaluation)


def _show_fit(catalog: Catalog) -> None:
    if fit := catalog.fit:
        chances = "calibrated" if fit.calibration else "not calibrated, as there are too few resightings"
        st.markdown(f"Pattern: **{fit.pattern}**. Method weights: {plain(fit.validation)}. Probabilities: {chances}.")


def _show_figures(evaluation: Evaluation) -> None:
    titles = {FUSION: "All methods together", **{name: METHODS[name].title for name in evaluation.methods()}}
    figures: dict[str, dict[str, Any]] = {title: evaluation.figures(name) for name, title in titles.items()}
    fused = figures[titles[FUSION]]
    first, five, depth = st.columns(3, border=True)
    first.metric("Right animal first", f"{fused['top1']:.0f}%")
    five.metric("In the first five", f"{fused['top5']:.0f}%")
    depth.metric("Candidates to look through for 95% of matches", fused["candidates_for_95"] or "All")
    st.caption(f"{counted(len(evaluation.results), 'photo')} tested: {plain(evaluation.validation)}.")
    st.subheader("How far down the right animal comes")
    ranks = range(1, min(len(fused["cmc"]), evaluation.individuals) + 1)
    curves = {"rank": list(ranks), **{title: each["cmc"][: len(ranks)] for title, each in figures.items()}}
    st.line_chart(curves, x="rank", x_label="Candidates looked at", y_label="Matches found (%)")
    st.table(
        {"Photos": {title: str(each["queries"]) for title, each in figures.items()}}
        | {
            heading: {
                title: "{:.0f}% ({:.0f}–{:.0f})".format(each[name], *each["intervals"][name])
                for title, each in figures.items()
            }
            for name, heading in FIGURES.items()
        }
    )
    st.caption(
        "In brackets: 95% intervals, from resampling individuals. mAP rewards finding all of an animal’s photos. "
        "A trained method is tested only on photos that it did not learn from."
    )


def _show_misses(catalog: Catalog, evaluation: Evaluation) -> None:
    st.subheader("The worst misses")
    misses = evaluation.worst_misses(MISSES_SHOWN)
    st.caption("Look closely: a confident miss is often a wrong name in the catalog." if misses else "There were none.")
    for miss in misses:
        with suppress(Conflict):  # deleted since
            animals = [catalog.animal(each or 0) for each in (miss.query, miss.first, miss.true)]
            roles = "The hidden photo", "Came first", f"Expected, at rank {miss.outcomes[FUSION].rank}"
            for column, animal, role in zip(
                st.container(border=True, width=900).columns(3), animals, roles, strict=True
            ):
                with column:
                    show_thumbnail(catalog, animal)
                    st.caption(f"{role}: **{plain(animal.individual or 'no name')}** · {plain(animal.file)}")
