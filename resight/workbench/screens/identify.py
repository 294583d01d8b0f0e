"""Identify: from a photo to candidates, evidence and a decision."""

from functools import partial

import streamlit as st

from reid_core.catalog.identification import Identification
from reid_core.catalog.queries import Animal
from reid_core.errors import BadFile, ResightError
from reid_core.media.formats import FORMAT_NAMES
from reid_core.methods import FUSION, methods_in, trained_methods
from reid_core.profiles import FIN, Settings
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.candidates import pick_candidate
from resight.workbench.parts.changes import dismiss_change, show_change
from resight.workbench.parts.decision import ask_decision, save_in_batch
from resight.workbench.parts.evidence import show_evidence
from resight.workbench.parts.fin_candidates import OUTLINE_LEGEND, show_fin_candidates, show_outlines
from resight.workbench.parts.hints import show_hints
from resight.workbench.parts.marking import ask_where, crops_switch
from resight.workbench.parts.mask_fixing import offer_mask_fix
from resight.workbench.parts.messages import errors_shown, plain, show_error, show_lines
from resight.workbench.parts.profile_picker import pick_catalog_profile
from resight.workbench.parts.sample_zebras import show_sample_credit
from resight.workbench.parts.stages import show_stages
from resight.workbench.parts.stepping import pick_animal, pick_photo
from resight.workbench.parts.waiting import wait_for
from resight.workbench.parts.welcome import show_welcome
from resight.workbench.shell import screen
from resight.workbench.state.batch import Batch, batch_of_files
from resight.workbench.state.practice import practice_folder, unseen_photo
from resight.workbench.state.results import batch_zip, evidence_for, frame_jpeg, results_zip
from resight.workbench.state.searches import LARGEST_ENCOUNTER
from resight.workbench.state.tasks import Task


@screen
def show() -> None:
    catalog, batch = session.catalog(), session.batch()
    counts = catalog.counts()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("Identify")
        st.caption(f"**{plain(catalog.folder.name)}** · {counted(counts.individuals, 'individual')}", width="content")
    if show_change():
        return
    with st.container():
        if not counts.photos and batch is None:
            show_welcome(link_to_import=True)
        show_sample_credit(catalog, offer_photo=True)
    crops = _ask_photos(catalog.folder == practice_folder())
    if batch is None:
        return
    with st.container():
        if batch.failures:
            st.error(f"{counted(len(batch.failures), 'file')} could not be used.", icon=":material/error:")
            show_lines(batch.failures)
    if batch.photos:
        batch.method = _pick_method(catalog.settings)
        at = pick_photo(batch)
        _show_photo(batch, at, crops)
        batch.prepare(at + 1, crops)


def _ask_photos(practising: bool) -> bool:
    """Tells whether they are already cropped."""
    drop, options = st.columns([3, 1], vertical_alignment="bottom")
    key = session.fresh_key("photos")
    label = f"Drop one photo or many ({FORMAT_NAMES})"
    drop.file_uploader(label, accept_multiple_files=True, key=key, on_change=_take_uploads, args=(key,))
    with options:
        if practising:
            st.button("Try a practice photo", icon=":material/draw:", type="primary", on_click=_take_practice_photo)
        return crops_switch()


def _pick_method(settings: Settings) -> str:
    """Offered only once the catalog has trained one."""
    methods = methods_in(settings)
    if not methods.keys() & trained_methods():
        return FUSION
    titles = {FUSION: "All that help, together", **{name: method.title for name, method in methods.items()}}
    return st.selectbox("Method", list(titles), format_func=titles.__getitem__, width=360)


def _take_uploads(key: str) -> None:
    if files := st.session_state.get(key):
        session.start_batch(batch_of_files(session.catalog(), [(file.name, file.getvalue()) for file in files]))
        session.clear("photos")
        dismiss_change()


def _take_practice_photo() -> None:
    session.start_batch(Batch(session.catalog(), [unseen_photo()], marks={0: True}))
    dismiss_change()


def _show_photo(batch: Batch, at: int, crops: bool) -> None:
    joined = 1 < len(batch.photos) <= LARGEST_ENCOUNTER and st.toggle(
        f"These {len(batch.photos)} photos are one encounter with one animal",
        key=f"encounter-{batch.id}",
        help="Matches them as one question, which is more accurate, and your decision names them all. "
        "In each photo the most prominent animal counts.",
    )
    try:
        batch.same_animal = ()
        task = Task("Identifying", partial(batch.as_encounter, at, crops)) if joined else batch.identifying(at, crops)
        batch.shown = identification = wait_for(task)
    except ResightError as error:
        show_error(error)
        if not isinstance(error, BadFile):
            st.button("Try again", on_click=batch.unmark, args=(at,))
        return
    if identification.animals:
        number = pick_animal(batch, identification)
        if not offer_mask_fix(batch, at, identification, number):
            _show_animal(batch, identification, number)
            _offer_downloads(batch, identification, crops)
    elif (where := ask_where(identification.photo, batch.marks.get(at, crops), batch.id)) is not None:
        batch.marks[at] = where
        st.rerun()


def _show_animal(batch: Batch, identification: Identification, number: int) -> None:
    catalog, found = batch.catalog, identification.animals[number]
    key = f"{batch.id}-{identification.photo.digest}-{number}"
    with st.container():
        if found.recorded:
            _show_recorded(found.recorded)
    stages = st.container()
    pick_catalog_profile(lambda: found.chip)
    with st.container():
        candidate = pick_candidate(catalog, found, key)
        show_hints(found)
    evidence = None
    with stages:
        with errors_shown(), st.spinner("Gathering the evidence…"):
            evidence = evidence_for(catalog, found, candidate) if candidate else None
        frame = frame_jpeg(identification.photo, tuple(each.chip for each in identification.animals))
        show_stages(frame, found.chip, catalog.fitted_settings, evidence)
    viewer, decision = st.columns([3, 1], border=True) if evidence else (None, st.container(border=True, width=360))
    if viewer and candidate and evidence:
        with viewer:
            st.subheader(f"Evidence for {plain(candidate.individual)}")
            if catalog.settings.profile == FIN:
                show_outlines(catalog, found, candidate)
                st.caption(OUTLINE_LEGEND)
            show_evidence(evidence, f"Left: your photo. Right: {plain(candidate.animal.file)}.", key)
    with decision:
        version = found.recorded and found.recorded.version
        ask_decision(found, candidate, f"{key}-{version}", partial(save_in_batch, number))
    if candidate and catalog.settings.profile == FIN:
        show_fin_candidates(catalog, found, candidate, key)


def _show_recorded(animal: Animal) -> None:
    if animal.flag:
        st.warning(f"In the catalog as **{plain(animal.individual)}**. {plain(animal.flag)}", icon=":material/flag:")
    elif animal.individual:
        st.success(f"This photo is in the catalog as **{plain(animal.individual)}**.", icon=":material/check_circle:")
    else:
        status = "is marked “can’t tell”" if animal.unsure else "has no name yet"
        st.info(f"This photo is in the catalog, and this animal {status}.", icon=":material/info:")


def _offer_downloads(batch: Batch, identification: Identification, crops: bool) -> None:
    offer = partial(st.download_button, mime="application/zip", icon=":material/download:", on_click="ignore")
    with st.container(horizontal=True, vertical_alignment="center"):
        offer("Download this result", partial(results_zip, batch.catalog, [identification]), "resight-result.zip")
        if len(batch.photos) > 1 and st.button(f"Prepare the results of all {len(batch.photos)} photos"):
            batch.download = Task("Identifying", partial(batch_zip, batch, crops))
        if batch.download:
            offer("Download all results", wait_for(batch.download), "resight-results.zip", type="primary")
        st.caption("A ZIP of the candidates and the pictures, without GPS.")
