"""One track's best frames, candidates, evidence and decision."""

from functools import partial

import streamlit as st

from reid_core.catalog.tracks import ClipIdentification, TrackReview
from resight.workbench import session
from resight.workbench.parts.candidates import pick_candidate
from resight.workbench.parts.decision import ask_decision
from resight.workbench.parts.evidence import show_evidence
from resight.workbench.parts.messages import announce, errors_shown, plain
from resight.workbench.parts.tiles import tiles
from resight.workbench.state.results import evidence_for, mask_jpeg
from resight.workbench.state.viewing import Viewing


def show_track(viewing: Viewing, result: ClipIdentification, review: TrackReview) -> None:
    catalog, track, found = viewing.catalog, review.track, review.frames[0].animals[0]
    key = f"{viewing.id}-{track.number}-{min(still.digest for still in track.stills)}"
    st.subheader(f"Track {track.number} :gray[· {track.trail.start:.1f} to {track.trail.end:.1f} s]")
    with st.container():
        if recorded := track.recorded(catalog.record):
            status = f"**{plain(recorded.individual)}**" if recorded.individual else "“can’t tell”"
            st.success(f"This track is in the catalog as {status}.", icon=":material/check_circle:")
    version = f"{key}-{recorded and recorded.version}"
    _show_frames(review, version, ticked=not recorded)
    with st.container():
        candidate = pick_candidate(catalog, found, key)
    viewer, decision = st.columns([3, 1], border=True) if candidate else (None, st.container(border=True, width=360))
    if viewer and candidate:
        with viewer, errors_shown():
            st.subheader(f"Evidence for {plain(candidate.individual)}")
            with st.spinner("Gathering the evidence…"):
                evidence = evidence_for(catalog, found, candidate)
            sides = f"Left: the frame at {track.stills[0].sighting.time:.1f} s. Right: {plain(candidate.animal.file)}."
            if track.hints:
                sides += " The YOLO ranked the candidates; this is how the catalog's search sees the pair."
            show_evidence(evidence, sides, f"{key}-{track.stills[0].digest}")
    with decision:
        save = partial(_save, viewing, result, review, version)
        ask_decision(found, candidate, version, save, "The ticked frames join")


def _show_frames(review: TrackReview, key: str, ticked: bool) -> None:
    frames = sorted(zip(review.track.stills, review.frames, strict=True), key=lambda pair: pair[0].sighting.frame)
    for tile, (still, frame) in tiles(frames, "frames"):
        animal = frame.animals[0]
        tile.image(mask_jpeg(animal.chip), width="stretch")
        label = f"Frame at {still.sighting.time:.1f} s"
        if animal.recorded:
            tile.caption(f"{label} · in the catalog")
        else:
            tile.checkbox(label, ticked, key=f"keep-{key}-{still.sighting.frame}")
    st.caption("These frames voted. Untick any that shows another animal, or this one badly, to keep it out.")


def _save(
    viewing: Viewing,
    result: ClipIdentification,
    review: TrackReview,
    key: str,
    name: str | None,
    new: bool,
    side: str | None,
) -> None:
    ticked = [st.session_state.get(f"keep-{key}-{still.sighting.frame}", True) for still in review.track.stills]
    leave_out = [at for at, kept in enumerate(ticked) if not kept]
    viewing.catalog.decide_track(review, name, session.author(), new, leave_out, side=side)
    announce(f"Saved track {review.track.number} as {name or 'can’t tell'}.")
    viewing.move_on(result)
