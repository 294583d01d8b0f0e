"""Animals that wait for a name, and photos that wait for an animal."""

from collections.abc import Sequence

import streamlit as st

from reid_core.catalog import queries
from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import StoredPhoto
from reid_core.errors import ResightError
from reid_core.progress import Progress
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.correcting import show_refusal
from resight.workbench.parts.individuals import open_in_identify
from resight.workbench.parts.label_forms import edit_animal
from resight.workbench.parts.marking import ask_where
from resight.workbench.parts.messages import announce, errors_shown, plain
from resight.workbench.parts.tiles import one_page, show_thumbnail, tiles
from resight.workbench.parts.waiting import wait_for
from resight.workbench.state.searches import finding
from resight.workbench.state.tasks import Task


def count_to_check(catalog: Catalog) -> int:
    return len(queries.ids_to_check(catalog.record)) + len(queries.ids_of_empty_photos(catalog.record))


def show_to_check(catalog: Catalog) -> None:
    show_refusal()
    animals, photos = queries.ids_to_check(catalog.record), queries.photos_without_animals(catalog.record)
    if not animals and not photos:
        st.success("Nothing to check: every photo has an animal, and every animal a name.", icon=":material/done_all:")
    if animals:
        _show_animals(catalog, animals)
    if photos:
        _show_empty_photos(catalog, photos)


def _show_animals(catalog: Catalog, ids: Sequence[int]) -> None:
    st.subheader(f"{counted(len(ids), 'animal')} to name or confirm")
    shown = sorted(queries.animals_among(catalog.record, one_page(ids, "unnamed")), key=lambda each: each.unsure)
    if len(shown) > 1 and st.button("Go through these in Identify", type="primary", icon=":material/search:"):
        open_in_identify(catalog, shown)
    for tile, animal in tiles(shown, "unnamed"):
        with tile:
            show_thumbnail(catalog, animal)
            if st.button("Open in Identify", f"check-{animal.id}", width="stretch"):
                open_in_identify(catalog, [animal])
            status = f"{animal.individual}?" if animal.individual else "Can’t tell" if animal.unsure else "No name"
            st.caption(f"**{plain(status)}** · {plain(animal.file)}  \n{plain(animal.flag or '')}")
            edit_animal(animal)


def _show_empty_photos(catalog: Catalog, photos: Sequence[StoredPhoto]) -> None:
    st.subheader(f"{counted(len(photos), 'photo')} with no animal found")
    files = {each.id: each.file for each in one_page(photos, "empty")}
    photo_id = st.selectbox("Photo", list(files), format_func=files.__getitem__, width=480)
    photo = catalog.store.photo(next(each for each in photos if each.id == photo_id))
    if (where := ask_where(photo, False, "recorded")) is None:
        return
    author = session.author()

    def add(progress: Progress) -> None:
        if not (chips := finding(photo, where, catalog.settings).result(progress)):
            raise ResightError(f"{photo.name} seems to be blank.")
        catalog.correct(author).add_animal(photo_id, chips[0].region)

    with errors_shown():
        wait_for(Task("Adding the animal", add))
        announce(f"Added the animal in {photo.name}.")
        st.rerun()
