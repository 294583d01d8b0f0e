"""Two animals side by side, with one zoom, answered by key.

The browser holds the pairs that each answer leads to, so it moves on at once. It sends every press that has not been
taken yet, each with the pair that was on show, so that none is dropped or applied to another pair.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit import runtime

_MARKUP, _SCRIPT, _STYLE = (
    Path(__file__).with_suffix(suffix).read_text("utf-8") for suffix in (".html", ".js", ".css")
)
_STYLE += Path(__file__).with_name("keyed_buttons.css").read_text("utf-8")


@dataclass(frozen=True)
class Key:
    key: str  # one character, other than the viewer's own: h e q w 0 + -
    label: str
    primary: bool = False
    group: str = ""  # keys with a group go in a second row, under that heading
    stays: bool = False  # the pair remains on show, as for a grade
    undoes: bool = False  # it is about the press before, so it needs no pair on show


@dataclass(frozen=True)
class Picture:
    id: int
    jpeg: bytes
    caption: str = ""
    partner: int | None = None  # the picture on the other side to turn to with this one
    lit: Sequence[str] = ()  # keys to show as chosen while it is on show


@dataclass(frozen=True)
class Pair:
    id: str  # never the same for two questions
    left: Sequence[Picture]  # the first is on show, and the others in a strip below
    right: Sequence[Picture]
    titles: tuple[str, str] = ("", "")
    heatmaps: tuple[bytes, bytes] | None = None  # JPEGs that cover the first picture of each side
    leads: Mapping[str, str] = field(default_factory=dict)  # by key, the id of the pair that comes next
    without: Sequence[str] = ()  # keys that do not apply


@dataclass(frozen=True)
class Press:
    key: str
    pair: str | None  # the id of the one on show
    left: int | None  # the ids of the pictures on show
    right: int | None
    landed: str | None  # the pair that the browser went on to, if it had it


def new_presses(key: str) -> Iterator[Press]:
    """Each once, in order. Go through them before drawing the viewer."""
    taken = _taken(key)
    for sent in _request(key).get("presses", ()):
        if sent["serial"] > taken["serial"]:
            taken["serial"] = sent["serial"]
            yield Press(*(sent[name] for name in ("key", "pair", "left", "right", "landed")))


def wants_heatmaps(key: str) -> bool:
    return bool(_request(key).get("heat"))


def show_pair_viewer(key: str, pairs: Sequence[Pair], keys: Sequence[Key], notice: str = "") -> None:
    """The first pair is on show, and the others are loaded ahead. With none, only `notice` shows. All text is plain."""
    media, urls = runtime.get_instance().media_file_mgr, dict[bytes, str]()

    def url(jpeg: bytes) -> str:
        if jpeg not in urls:
            urls[jpeg] = media.add(jpeg, "image/jpeg", f"{key}-{len(urls)}")
        return urls[jpeg]

    def side(pictures: Sequence[Picture]) -> list[dict[str, Any]]:
        return [
            {"id": each.id, "url": url(each.jpeg), "caption": each.caption, "partner": each.partner, "lit": each.lit}
            for each in pictures
        ]

    data = {
        "key": key,
        "pairs": [
            {
                "id": pair.id,
                "sides": [side(pair.left), side(pair.right)],
                "titles": pair.titles,
                "heatmaps": [url(each) for each in pair.heatmaps or ()],
                "leads": dict(pair.leads),
                "without": pair.without,
            }
            for pair in pairs
        ],
        "keys": [asdict(each) for each in keys],
        "notice": notice,
        "taken": _taken(key)["serial"],
    }
    component = st.components.v2.component("pair_viewer", html=_MARKUP, css=_STYLE, js=_SCRIPT)
    component(key=key, data=data, on_request_change=lambda: None)


def _request(key: str) -> dict[str, Any]:
    return (st.session_state.get(key) or {}).get("request") or {}


def _taken(key: str) -> dict[str, int]:
    """Changed in place, as a rerun can cut the script short at any use of the session's state."""
    taken: dict[str, int] = st.session_state.setdefault(f"{key}-taken", {"serial": 0})
    return taken
