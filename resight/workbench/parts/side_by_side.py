"""Recorded animals next to each other, small or in the viewer."""

from collections.abc import Sequence

import streamlit as st

from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import Animal
from reid_core.media.encode import to_jpeg
from resight.widgets.pair_viewer import Pair, Picture, show_pair_viewer
from resight.workbench.parts.messages import errors_shown, plain
from resight.workbench.parts.tiles import show_thumbnail, side_and_date, tiles

MOST_IN_VIEWER = 6  # on each side


def large_picture(catalog: Catalog, animal: Animal, caption: str) -> Picture:
    return Picture(animal.id, to_jpeg(catalog.store.chip(animal).rgb), caption)


def show_side_by_side(catalog: Catalog, animals: Sequence[tuple[str, Animal]], key: str) -> None:
    """Each has a heading, in Markdown."""
    for tile, (heading, animal) in tiles(animals, f"stages-{key}"):
        with tile:
            show_thumbnail(catalog, animal)
            st.caption(f"{heading}  \n{plain(_details(animal))}")


def offer_closer_look(catalog: Catalog, left: Sequence[Animal], right: Sequence[Animal], key: str) -> None:
    if st.button("Look closely", f"look-{key}", type="tertiary", icon=":material/zoom_in:"):
        _look_closely(catalog, left, right, key)


@st.dialog("Look closely", width="large")
def _look_closely(catalog: Catalog, left: Sequence[Animal], right: Sequence[Animal], key: str) -> None:
    def side(animals: Sequence[Animal]) -> list[Picture]:
        return [large_picture(catalog, each, _details(each)) for each in animals[:MOST_IN_VIEWER]]

    with errors_shown():
        titles = left[0].individual or "", right[0].individual or ""
        show_pair_viewer("closer-look", [Pair(key, side(left), side(right), titles)], [])


def _details(animal: Animal) -> str:
    return " · ".join(filter(None, [animal.file, side_and_date(animal)]))
