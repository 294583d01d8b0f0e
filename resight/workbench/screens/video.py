"""Video: from a clip to its tracks, and a decision on each."""

from functools import partial

import streamlit as st

from annotations.formats.track_sheet import export_tracks
from reid_core.catalog.clip_detectors import can_name_in_one_step
from reid_core.catalog.tracks import ClipIdentification
from reid_core.errors import ResightError
from reid_core.media.video import open_clip
from reid_core.media.video_formats import CLIP_FORMAT_NAMES
from reid_core.video.rendering import Caption
from reid_core.wording import counted
from resight.widgets.clip_player import show_player
from resight.workbench import session
from resight.workbench.parts.changes import show_change
from resight.workbench.parts.marking import crops_switch
from resight.workbench.parts.messages import errors_shown, plain, show_error
from resight.workbench.parts.track_review import show_track
from resight.workbench.parts.tracking_options import ask_tracking
from resight.workbench.parts.waiting import wait_for
from resight.workbench.shell import screen
from resight.workbench.state.viewing import Viewing, close_viewing, keep_viewing, kept_viewing


@screen
def show() -> None:
    catalog = session.catalog()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("Video")
        individuals = counted(catalog.counts().individuals, "individual")
        st.caption(f"**{plain(catalog.folder.name)}** · {individuals}", width="content")
    if show_change():
        return
    drop, options = st.columns([3, 1], vertical_alignment="bottom")
    key = session.fresh_key("clip")
    drop.file_uploader(f"Drop a clip ({CLIP_FORMAT_NAMES})", key=key, on_change=_take_upload, args=(key,))
    with options:
        crops = crops_switch()
        tracking = ask_tracking(offer_one_step=not crops and can_name_in_one_step(catalog.record))
    with st.container():
        if refusal := st.session_state.get("clip-refusal"):
            show_error(refusal)
    viewing = kept_viewing(st.session_state.get("viewing"))
    if viewing and viewing.catalog is catalog:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(plain(viewing.clip.name))
            st.button("Close this clip", type="tertiary", icon=":material/close:", on_click=_close)
        _show_result(viewing, wait_for(viewing.identifying(crops, tracking)))


def _take_upload(key: str) -> None:
    if file := st.session_state.get(key):
        _close()
        session.clear("clip")
        try:
            clip = open_clip(file.getvalue(), file.name)
            st.session_state["viewing"] = keep_viewing(Viewing(session.catalog(), clip))
        except ResightError as error:
            st.session_state["clip-refusal"] = str(error)


def _close() -> None:
    st.session_state.pop("clip-refusal", None)
    close_viewing(st.session_state.pop("viewing", None))


def _show_result(viewing: Viewing, result: ClipIdentification) -> None:
    with st.container():
        if result.note:
            st.warning(result.note, icon=":material/broken_image:")
        if not result.tracks:
            st.warning(
                "No animal was found in this clip. If one animal fills it, turn on **Already cropped**. "
                "For faces or fins, first teach the catalog to find them, on the Teach screen.",
                icon=":material/search_off:",
            )
    player, downloads = st.container(), st.container()
    with player:
        copy = wait_for(viewing.previewing(result))
    review = None
    with st.container(), errors_shown():
        review = wait_for(viewing.reviewing(result)) if result.tracks else None
    captions = viewing.captions(result)
    with player:
        choose = partial(setattr, viewing, "chosen")
        show_player(f"player-{viewing.id}", copy, viewing.clip.size, result.seconds, captions, viewing.chosen, choose)
    if review:
        show_track(viewing, result, review)
        with downloads:
            _offer_downloads(viewing, result, captions)


def _offer_downloads(viewing: Viewing, result: ClipIdentification, captions: tuple[Caption, ...]) -> None:
    offer = partial(st.download_button, icon=":material/download:", on_click="ignore")
    with st.container(horizontal=True, vertical_alignment="center"):
        sheet = partial(export_tracks, viewing.catalog, viewing.as_reviewed(result))
        offer("Download the tracks (CSV)", sheet, f"{result.stem}-tracks.csv", "text/csv")
        if viewing.is_annotating(captions):
            annotated = wait_for(viewing.annotating(captions))
            offer("Download the clip with names", lambda: annotated, f"{result.stem}-annotated.mp4", "video/mp4")
        elif st.button("Prepare the clip with names"):
            viewing.annotating(captions)
            st.rerun()
        st.caption("Neither holds the clip's GPS. A name with a question mark is a suggestion.")
