"""A clip with names over it, and a timeline of who appears when. The browser draws the names, so any script shows."""

from collections.abc import Callable, Sequence
from pathlib import Path

import streamlit as st
from streamlit import runtime

from reid_core.geometry import Size
from reid_core.video.rendering import Caption
from reid_core.video.trails import LINGER_SECONDS

_SCRIPT, _STYLE = (Path(__file__).with_suffix(suffix).read_text("utf-8") for suffix in (".js", ".css"))
_MARKUP = """<div class="player">
<div class="stage"><video controls muted playsinline disablepictureinpicture controlslist="nofullscreen nodownload">
</video><div class="boxes"></div></div>
<div class="timeline" role="group" aria-label="Who appears when"></div>
</div>"""


def show_player(
    key: str,
    webm: bytes,
    size: Size,
    seconds: float,
    captions: Sequence[Caption],
    chosen: int | None,
    choose: Callable[[int], None],
) -> None:
    """`choose` is called with the number of a track that the user clicks."""
    tracks = [
        {
            "number": each.number,
            "text": each.text,
            "colour": "#{:02x}{:02x}{:02x}".format(*each.colour),
            "path": (each.trail.path / (1, *size, *size)).round(4).tolist(),
        }
        for each in captions
    ]
    url = runtime.get_instance().media_file_mgr.add(webm, "video/webm", key)
    data = {"url": url, "size": size, "seconds": seconds, "linger": LINGER_SECONDS, "tracks": tracks, "chosen": chosen}

    def clicked() -> None:
        if number := st.session_state[key].get("track"):
            choose(number)

    component = st.components.v2.component("clip_player", html=_MARKUP, css=_STYLE, js=_SCRIPT)
    component(key=key, data=data, on_track_change=clicked)
