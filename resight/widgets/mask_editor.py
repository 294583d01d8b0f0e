"""The mask editor's canvas. The browser holds the steps and sends all of them each time, so that none is dropped."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit import runtime

from reid_core.arrays import Floats
from reid_core.geometry import Box
from reid_core.segmentation.interactive import Spot, Step
from reid_core.segmentation.layers import Stroke

_MARKUP, _SCRIPT, _STYLE = (
    Path(__file__).with_suffix(suffix).read_text("utf-8") for suffix in (".html", ".js", ".css")
)
_STYLE += Path(__file__).with_name("keyed_buttons.css").read_text("utf-8")


@dataclass(frozen=True)
class Button:
    label: str
    key: str  # as the browser names it
    label_if_changed: str | None = None
    primary: bool = False
    needs_change: bool = False
    discards: bool = False  # so it asks first if there are steps


@dataclass(frozen=True)
class Request:
    serial: int = 0  # grows with each request
    steps: Sequence[Step] = ()
    close_up: Box | None = None
    pressed: str | None = None  # a button's key


def latest_request(key: str) -> Request:
    if not (sent := _sent(key)):
        return Request()
    return Request(sent["serial"], [_step(each) for each in sent["steps"]], _box(sent["closeUp"]), sent["pressed"])


def show_editor(
    key: str,
    frame: Box,
    home: Box,
    pictures: Mapping[Box, bytes],
    outlines: Sequence[Floats],
    others: Sequence[Floats],
    buttons: Sequence[Button],
) -> None:
    """Answers the latest request. It opens on `home`; `pictures` are JPEGs of parts of the photo, coarsest first."""
    media = runtime.get_instance().media_file_mgr
    data = {
        "key": key,
        "frame": _sides(frame),
        "home": _sides(home),
        "pictures": [
            {"box": _sides(box), "url": media.add(jpeg, "image/jpeg", f"{key}-{at}")}
            for at, (box, jpeg) in enumerate(pictures.items())
        ],
        "mask": _svg_path(outlines),
        "others": _svg_path(others),
        "buttons": [asdict(each) for each in buttons],
        "answered": _sent(key) or {"serial": 0, "steps": []},
    }
    component = st.components.v2.component("mask_editor", html=_MARKUP, css=_STYLE, js=_SCRIPT)
    component(key=key, data=data, on_request_change=lambda: None)


def _sent(key: str) -> dict[str, Any] | None:
    return (st.session_state.get(key) or {}).get("request")


def _step(sent: dict[str, Any]) -> Step:
    if sent["kind"] == "stroke":
        return Stroke(tuple(map(tuple, sent["points"])), sent["radius"], sent["adds"])
    if sent["kind"] == "box":
        return Box(*sent["box"])
    x, y = sent["at"]
    return Spot(x, y, sent["adds"], _box(sent["closeUp"]))


def _box(sides: list[int] | None) -> Box | None:
    return Box(*sides) if sides else None


def _sides(box: Box) -> list[int]:
    return [int(side) for side in box]


def _svg_path(outlines: Sequence[Floats]) -> str:
    return "".join(f"M{' '.join(f'{value:.1f}' for value in line.ravel().tolist())}Z" for line in outlines)
