"""Browsing a catalog's individuals and their photos."""

from collections.abc import Sequence
from itertools import groupby

import streamlit as st

from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import Animal, Individual
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.correcting import show_refusal
from resight.workbench.parts.label_forms import edit_animal, edit_individual
from resight.workbench.parts.messages import plain
from resight.workbench.parts.sightings import show_sightings
from resight.workbench.parts.tiles import one_page, show_thumbnail, tiles
from resight.workbench.state.batch import Batch


def show_individuals(catalog: Catalog) -> None:
    show_refusal()
    chosen = st.session_state.get("individual")
    if individual := next((each for each in catalog.individuals() if each.id == chosen), None):
        _show_individual(catalog, individual)
        return
    search = st.text_input(
        "Search",
        placeholder="Search by name",
        icon=":material/search:",
        label_visibility="collapsed",
        live=True,
        key="name-search",
        persist_state="session",
        width=360,
    )
    if not (found := catalog.individuals(search)):
        st.caption(f"No name contains “{plain(search)}”." if search.strip() else "No animal has a name yet.")
    for tile, each in tiles(one_page(found, "individuals"), "individuals"):
        with tile:
            show_thumbnail(catalog, catalog.animal(each.cover))
            st.button(plain(each.name), f"individual-{each.id}", width="stretch", on_click=_choose, args=(each.id,))
            st.caption(_sightings(each))


def open_in_identify(catalog: Catalog, animals: Sequence[Animal]) -> None:
    one_per_photo = {animal.digest: animal for animal in animals}
    session.start_batch(Batch(catalog, [catalog.store.photo(animal) for animal in one_per_photo.values()]))
    session.go_to("identify")


def _choose(individual_id: int | None) -> None:
    st.session_state["individual"] = individual_id


def _sightings(individual: Individual) -> str:
    seen = f" · last seen {plain(individual.last_seen[:10])}" if individual.last_seen else ""
    return counted(individual.photos, "photo") + seen


def _show_individual(catalog: Catalog, individual: Individual) -> None:
    st.button("All individuals", icon=":material/arrow_back:", type="tertiary", on_click=_choose, args=(None,))
    st.header(plain(individual.name))
    formerly = f" · formerly {plain(', '.join(individual.former_names))}" if individual.former_names else ""
    st.caption(_sightings(individual) + (f" · {plain(individual.sex)}" if individual.sex else "") + formerly)
    photos, seen = st.tabs(["Photos", "Sightings"], key="individual-section", on_change="rerun")
    if seen.open:
        with seen:
            show_sightings(catalog, individual, _choose)
    else:
        with photos:
            _show_photos(catalog, individual)


def _show_photos(catalog: Catalog, individual: Individual) -> None:
    tools, ticked = st.container(), []
    animals = one_page(catalog.animals(individual.name), f"individual-{individual.id}")
    for number, (side, group) in enumerate(groupby(animals, lambda animal: animal.side)):
        st.subheader(f"{plain(side.capitalize())} side" if side else "Side not recorded")
        for tile, animal in tiles(list(group), f"side-{number}"):
            with tile:
                show_thumbnail(catalog, animal)
                label = f"**{plain((animal.date or 'No date')[:10])}** · {plain(animal.file)}"
                if st.checkbox(label, key=f"tick-{animal.id}-{animal.version}"):
                    ticked.append(animal)
                with st.container(horizontal=True):
                    if st.button("Open in Identify", f"open-{animal.id}", type="tertiary", icon=":material/search:"):
                        open_in_identify(catalog, [animal])
                    edit_animal(animal)
    with tools:
        edit_individual(individual, ticked)
