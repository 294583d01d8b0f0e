"""Compare: two photos, with no catalog."""

import streamlit as st

from reid_core.errors import ResightError
from reid_core.matching.outlines import pair_picture
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import open_photo
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Chip
from resight.workbench.parts.evidence import show_evidence
from resight.workbench.parts.fin_candidates import OUTLINE_LEGEND
from resight.workbench.parts.marking import ask_where, crops_switch
from resight.workbench.parts.messages import errors_shown
from resight.workbench.parts.profile_picker import pick_profile
from resight.workbench.parts.tiles import tiles
from resight.workbench.parts.waiting import wait_for
from resight.workbench.shell import screen
from resight.workbench.state.results import frame_jpeg, mask_jpeg, pattern_jpeg
from resight.workbench.state.searches import comparing, finding


@screen
def show() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("Compare")
        crops = crops_switch()
    st.caption("Do two photos show the same animal? No catalog is needed, and nothing is saved.")
    settings = Settings(st.session_state.get("compare-profile", Settings.profile))
    columns = dict(zip(("First", "Second"), st.columns(2, border=True), strict=True))
    uploads = {which: column.file_uploader(f"{which} photo") for which, column in columns.items()}
    chips = []
    for which, upload in uploads.items():
        with columns[which], errors_shown():
            if upload and (chip := _pick_animal(upload.getvalue(), upload.name, which, crops, settings)):
                chips.append(chip)
    if len(chips) < 2:
        return
    first, second = chips
    if profile := pick_profile(settings.profile, lambda: first, "A change applies to this screen only."):
        st.session_state["compare-profile"] = profile
        st.rerun()
    comparison = wait_for(comparing(first, second, settings))
    with st.container(border=True):
        if comparison.outlines:
            st.subheader(f"Their notches agree on {comparison.agreement:.0%} of the first edge")
            st.caption(f"This is a length, not a probability: even different fins agree in places. {OUTLINE_LEGEND}")
            st.image(to_jpeg(pair_picture(first.rgb, second.rgb, comparison.outlines)), width="stretch")
        else:
            st.subheader(f"They agree on {comparison.agreement:.0%} of the first animal")
            st.caption("This is an area, not a probability. Pose, light and a different side all lower it.")
        show_evidence(comparison.evidence, "Left: the first photo. Right: the second.", str(id(first)))


def _pick_animal(data: bytes, name: str, which: str, crops: bool, settings: Settings) -> Chip | None:
    photo = open_photo(data, name)
    mark = f"mark-{which}-{photo.digest}"
    where = st.session_state.get(mark, crops)
    try:
        chips = wait_for(finding(photo, where, settings))
    except ResightError:
        st.session_state.pop(mark, None)
        st.button("Try again", f"again-{which}")
        raise
    if not chips:
        if (answer := ask_where(photo, where, which)) is not None:
            st.session_state[mark] = answer
            st.rerun()
        return None
    number = 1
    if len(chips) > 1:
        numbers = range(1, len(chips) + 1)
        number = st.segmented_control("Which animal?", numbers, default=1, required=True, key=f"animal-{mark}") or 1
    chip = chips[number - 1]
    pictures = frame_jpeg(photo, tuple(chips)), mask_jpeg(chip), pattern_jpeg(chip, settings)
    for tile, (caption, jpeg) in tiles(
        list(zip(("Photo", "Mask", "Pattern"), pictures, strict=True)), f"stages-{which}"
    ):
        tile.image(jpeg, width="stretch")
        tile.caption(caption)
    return chip
