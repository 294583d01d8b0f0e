"""Grids of pictures. style.css lays them out."""

from collections.abc import Sequence
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import Animal
from resight.workbench.parts.messages import errors_shown

Item = TypeVar("Item")
PAGE_SIZE = 20


def tiles(items: Sequence[Item], key: str) -> list[tuple[DeltaGenerator, Item]]:
    """An empty tile for each item."""
    grid = st.container(key=f"tiles-{key}")
    return [(grid.container(gap="xsmall"), item) for item in items]


def one_page(items: Sequence[Item], key: str, size: int = PAGE_SIZE) -> Sequence[Item]:
    pages = -(-len(items) // size)
    page = st.pagination(pages, key=f"page-{key}-{pages}", persist_state="session") if pages > 1 else 1
    return items[(page - 1) * size : page * size]


def show_thumbnail(catalog: Catalog, animal: Animal) -> None:
    with errors_shown():
        st.image(catalog.thumbnail(animal), width="stretch")


def side_and_date(animal: Animal) -> str:
    return " · ".join(filter(None, [animal.side and f"{animal.side} side", (animal.date or "")[:10]]))
