"""Train: teach a method the catalog's own animals."""

import re
from dataclasses import asdict
from functools import partial

import streamlit as st

from reid_core.catalog import training
from reid_core.catalog.api import Catalog
from reid_core.catalog.name_hints import YOLO_NAMES, is_stale
from reid_core.catalog.teachers import trainables
from reid_core.catalog.training_runs import Request
from reid_core.errors import ResightError
from reid_core.segmentation.yolo.recipe import YoloRecipe
from resight.workbench import session
from resight.workbench.parts.messages import announce, errors_shown, plain
from resight.workbench.parts.training_run import show_training_run
from resight.workbench.parts.waiting import wait_for
from resight.workbench.shell import screen
from resight.workbench.state import team
from resight.workbench.state.tasks import Task
from resight.workbench.state.training import start_training

USUAL_MINUTES = 15.0


@screen
def show() -> None:
    catalog = session.catalog()
    st.title("Train")
    st.caption(
        f"Learns from the names and checked masks of **{plain(catalog.folder.name)}**. This is optional: a new method "
        "is kept only if it beats the one before, and joins the default search only where it helps."
    )
    running = show_training_run(catalog)
    kinds = {name: kind for name, kind in trainables().items() if kind.serves(catalog.settings)}
    name = st.radio(
        "What to train",
        list(kinds),
        format_func=lambda name: f"**{kinds[name].title}** (`{name}`)",
        captions=[kind.summary for kind in kinds.values()],
        key="train-what",
    )
    with st.container(border=True):
        _show_model(catalog, name, running)
        _ask_training(catalog, name, running)


def _show_model(catalog: Catalog, name: str, running: bool) -> None:
    if not (notes := training.notes(catalog.store, name)):
        st.markdown("Not trained yet.")
        return
    use = training.use_of(catalog.store, name)
    st.markdown(f"In use, with a validation score of **{notes[0].score:.0f}%** ({plain(notes[0].validation)}). {use}")
    if name == YOLO_NAMES and is_stale(catalog.record):
        st.warning(
            "This model is stale, and gives no hints: individuals have been added, merged, split or deleted since it "
            "was trained. Train it again.",
            icon=":material/update:",
        )
    label = "Go back to the model before" if notes[1:] else "Stop using this model"
    if st.button(label, icon=":material/undo:", disabled=running):
        wait_for(Task("Going back", partial(catalog.go_back, name, session.author())))
        announce(catalog.history(limit=1)[0].summary)
        st.rerun()


def _ask_training(catalog: Catalog, name: str, running: bool) -> None:
    kind = trainables()[name]
    try:
        training.require_ready(catalog.store, Request(name))
    except ResightError as error:
        st.info(plain(error))
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        minutes = st.number_input("At most (minutes)", 0.1, 1440.0, USUAL_MINUTES, 5.0, "%g", width=160)
        pressed = st.button("Start training", type="primary", icon=":material/play_arrow:", disabled=running)
    with st.expander("Settings for specialists"):
        preset = st.selectbox("Preset", list(kind.presets), help="`paper` has the settings of the method’s paper.")
        seed = st.number_input("Seed", 0, 2**31 - 1, 0, help="The same seed and animals give the same model.")
        changes = st.text_input("Changes", placeholder="steps=500 learning_rate=0.001", key=f"changes-{name}")
        start = isinstance(kind.presets[preset], YoloRecipe) and st.text_input(
            "Start from a file of yours", placeholder="The path of Ultralytics weights (.pt) or a definition (.yaml)"
        )
        st.text(" ".join(f"{field}={value}" for field, value in asdict(kind.presets[preset]).items()))
    if pressed:
        with errors_shown():
            changed = (*changes.split(), *([f"start={start.strip()}"] if start else []))
            start_training(
                catalog, Request(name, preset, tuple(map(_within_reach, changed)), minutes, seed), session.author()
            )
            st.rerun()


def _within_reach(change: str) -> str:
    """`start` may be a file of weights, where it is not the bare name of published ones."""
    name, _, value = (part.strip() for part in change.partition("="))
    if not team.root or name != "start":
        return change
    if (path := team.reachable(value)).is_file():
        return f"start={path}"
    if not re.fullmatch(r"[\w-]+(\.pt|\.yaml)?", value):
        raise ResightError(f"There is no file {path}.")
    return change
