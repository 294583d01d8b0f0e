"""Starting a hunt, and settling its doubts."""

from collections import Counter
from functools import partial

import streamlit as st

from annotations.review import doubts
from annotations.review.doubts import Doubt
from annotations.review.hunt import hunt, last_hunt
from annotations.review.suspicions import Kind
from reid_core.catalog.api import Catalog
from resight.workbench import session
from resight.workbench.parts.correcting import attempt
from resight.workbench.parts.messages import errors_shown, plain
from resight.workbench.parts.side_by_side import offer_closer_look, show_side_by_side
from resight.workbench.parts.tiles import one_page
from resight.workbench.parts.waiting import show_progress
from resight.workbench.state.tasks import Task

AT_ONCE = 5
TITLES = {Kind.TWO_NAMES: "Two names", Kind.WRONG_NAME: "Wrong name", Kind.TWICE_IN_FRAME: "Twice in a frame"}

_hunts: dict[Catalog, Task[None]] = {}


def show_hunt(catalog: Catalog) -> None:
    st.caption(
        "Looks for one animal under two names, a photo under the wrong name, and one name twice in a frame. The most "
        "likely mistakes come first: stop when several in a row turn out right. History can undo every answer."
    )
    task = _hunts.get(catalog)
    running, outcome = task is not None and task.running, last_hunt(catalog)
    with st.container():
        if task and running:
            _follow(task)
        else:
            _offer_hunt(catalog, outcome.revision)
            if task and task.failed:
                with errors_shown():
                    task.result()
    if not outcome.suspicions:
        if outcome.revision is not None:
            st.success("No doubt is left from the last hunt.", icon=":material/done_all:")
        return
    counts = Counter(each.kind for each in outcome.suspicions)
    chosen = st.segmented_control(
        "Kind", ["All", *TITLES.values()], default="All", required=True, label_visibility="collapsed", key="doubt-kind"
    )
    st.caption(" · ".join(f"{title}: {counts[kind]:,}" for kind, title in TITLES.items()))
    listed = [each for each in outcome.suspicions if chosen in ("All", TITLES[each.kind])]
    for each in one_page(listed, f"doubts-{chosen}", AT_ONCE):
        with st.container(border=True):
            _show_doubt(catalog, doubts.doubt(catalog.record, each))


def _offer_hunt(catalog: Catalog, hunted: int | None) -> None:
    def start() -> None:
        if catalog not in _hunts or not _hunts[catalog].running:
            _hunts[catalog] = Task("Hunting", partial(hunt, catalog))

    with st.container(horizontal=True, vertical_alignment="center"):
        first = hunted is None
        label = "Start the hunt" if first else "Hunt again"
        st.button(label, type="primary" if first else "secondary", icon=":material/travel_explore:", on_click=start)
        if not first and hunted != catalog.record.revision:
            st.caption("The catalog has changed since. Another hunt searches only for what has changed.")


@st.fragment(run_every=1)
def _follow(task: Task[None]) -> None:
    if not task.running:
        st.rerun()
    show_progress(st.empty(), task.started, *task.progress)
    st.caption("This goes on if you leave the screen. If Resight is closed, the next hunt picks up from there.")


def _show_doubt(catalog: Catalog, doubt: Doubt) -> None:
    st.markdown(f":orange-badge[{TITLES[doubt.kind]}] {plain(doubt.in_words)}")
    pictured = [*doubt.animals[:2], *doubt.others[:2]]
    show_side_by_side(catalog, [(f"**{plain(each.individual)}**", each) for each in pictured], doubt.id)
    author = session.author()
    with st.container(horizontal=True, vertical_alignment="center"):
        for answer, label in doubt.answers.items():
            settle = partial(doubts.settle, catalog, doubt, answer, author)
            st.button(plain(label), f"{doubt.id}-{answer}", on_click=attempt, args=(settle,))
        offer_closer_look(catalog, doubt.animals, doubt.others, doubt.id)
