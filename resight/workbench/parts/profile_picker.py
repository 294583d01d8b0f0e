"""Choosing a profile by the look of its pattern."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from reid_core.profiles import PROFILES, Settings
from reid_core.segmentation.chip import Chip
from resight.workbench import session
from resight.workbench.parts.messages import plain
from resight.workbench.parts.tiles import tiles
from resight.workbench.state.results import pattern_jpeg


def pick_profile(current: str, sample: Callable[[], Chip | None], effect: str) -> str | None:
    """Gives a profile once, when its button is pressed. `effect` says what that will do."""
    panel = st.expander(f"Profile: {current}", icon=":material/texture:", key="profiles", on_change="rerun")
    if not panel.open:
        return None
    chosen = None
    with panel, st.spinner("Drawing each pattern…"):
        st.caption(f"Choose the profile whose pattern shows your animal’s marks best. {effect}")
        chip = sample()
        for tile, (name, profile) in tiles(list(PROFILES.items()), "profiles"):
            if chip:
                tile.image(pattern_jpeg(chip, Settings(name)), width="stretch")
            label = f"{name.title()} (in use)" if name == current else f"Change to {name}"
            if tile.button(label, disabled=name == current, width="stretch"):
                chosen = name
            tile.caption(profile.suits)
    return chosen


def pick_catalog_profile(sample: Callable[[], Chip | None]) -> None:
    opened, author = session.open_catalog(), session.author()
    catalog = opened.catalog
    effect = (
        f"A change applies to **all of {plain(catalog.folder.name)}**. Names and masks stay, and you can change back."
    )
    if profile := pick_profile(catalog.settings.profile, sample, effect):
        settings = replace(catalog.settings, profile=profile)
        opened.begin("Changing the profile", lambda progress: catalog.change_settings(settings, author, progress))
        st.rerun()
