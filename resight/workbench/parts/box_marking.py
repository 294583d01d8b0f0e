"""Stepping through a catalog's photos to draw, keep and remove boxes."""

from functools import partial

import streamlit as st

from reid_core.catalog import queries
from reid_core.catalog.api import Catalog
from reid_core.catalog.queries import Animal, StoredPhoto
from reid_core.catalog.refinding import mark_box
from reid_core.geometry import Box
from reid_core.media.encode import to_jpeg
from reid_core.segmentation.box_picture import CHECKED, SEEN, UNCHECKED, with_boxes
from reid_core.segmentation.finder import taught_detector
from reid_core.segmentation.marked import SAME_BOX
from resight.widgets.pointing import draw_box
from resight.workbench import session
from resight.workbench.parts.correcting import attempt, show_refusal
from resight.workbench.parts.messages import plain
from resight.workbench.parts.waiting import wait_for
from resight.workbench.state.tasks import Task
from resight.workbench.state.teaching import picture_of, seeing


def show_box_marking(catalog: Catalog, photos: list[StoredPhoto]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        heading, key = st.container(), f"teach-photo-{catalog.folder}"
        page = st.pagination(len(photos), key=key, persist_state="session", width=360) if len(photos) > 1 else 1
    photo, settings = photos[min(page, len(photos)) - 1], catalog.settings
    heading.markdown(f"**{plain(photo.file)}** :gray[· {page} of {len(photos)}]")
    animals, frame = queries.animals(catalog.record, "photo_id = ?", photo.id), Box(0, 0, photo.width, photo.height)
    with st.container():
        show_refusal()
        seen = wait_for(seeing(catalog, photo, settings)) if taught_detector(settings) else []
    boxes = [(box, f"{confidence:.2f}", SEEN) for box, confidence in seen]
    boxes += [(each.box, str(at), CHECKED if each.mask_checked else UNCHECKED) for at, each in enumerate(animals, 1)]
    picture = to_jpeg(with_boxes(picture_of(catalog, photo), frame, boxes))
    drawn = draw_box(picture, f"{session.fresh_key('teach-box')}-{photo.digest}")
    legend = ":green[**Green**] boxes teach. :orange[**Orange**] ones are finds that no one has checked."
    st.caption(legend + (" :violet[**Pink**] is what the detector sees now, and how sure it is." if seen else ""))
    with st.container(horizontal=True):
        for number, animal in enumerate(animals, 1):
            _offer_verdict(number, animal)
        for box, confidence in seen:
            is_new = all(box.iou(each.box) < SAME_BOX for each in animals)
            if is_new and st.button(f"Add the pink box ({confidence:.2f})", f"seen-{box}", icon=":material/add:"):
                _mark(catalog, photo, box)
    if drawn:
        left, top, right, bottom = drawn
        _mark(
            catalog,
            photo,
            Box.between(left * photo.width, top * photo.height, right * photo.width, bottom * photo.height),
        )


def _offer_verdict(number: int, animal: Animal) -> None:
    corrections, name = session.corrections(), f" ({plain(animal.individual)})" if animal.individual else ""
    if not animal.mask_checked:
        keep = partial(attempt, partial(corrections.accept_mask, animal))
        st.button(f"Keep {number}{name}", f"keep-{animal.id}", icon=":material/check:", on_click=keep)
    remove = partial(attempt, partial(corrections.delete_animal, animal), "Removed. History can bring it back.")
    st.button(f"Remove {number}{name}", f"remove-{animal.id}", icon=":material/close:", on_click=remove)


def _mark(catalog: Catalog, photo: StoredPhoto, box: Box) -> None:
    session.clear("teach-box")  # first, so that a click during the wait does not add the box twice
    author = session.author()
    task = Task("Cutting it out", lambda _: mark_box(catalog.store, photo, box, author))
    attempt(partial(wait_for, task))
    st.rerun()
