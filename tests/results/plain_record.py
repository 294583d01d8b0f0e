"""A catalog of tiny photos with plain masks, which needs no model."""

from pathlib import Path

import numpy as np
from streamlit.testing.v1 import AppTest

from reid_core import Catalog, Settings
from reid_core.catalog import edits
from reid_core.geometry import Box, Origin, Region
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import open_photo

PAGES = Path(__file__).parents[2] / "pages"


def empty_catalog(folder):
    return Catalog(folder / "plain", Settings())


def add(catalog, *names, location=None, **labels):
    """One new photo, with an animal for each name. Gives the animals' ids."""
    number = catalog.counts().photos
    pixels = np.random.default_rng(number).integers(0, 255, (64, 128, 3), np.uint8)
    catalog.store.originals.keep(photo := open_photo(to_jpeg(pixels), f"{number}.jpg"))
    with catalog.record.action("Added a photo", "Ana") as action:
        photo_id, ids = edits.add_photo(action, photo), []
        if location:
            action.update("photos", photo_id, latitude=location[0], longitude=location[1])
        for at, name in enumerate(names):
            region = Region(Box(40 * at, 0, 40, 60), np.ones((60, 40), bool), Origin.MODEL, 0.9)
            ids.append(edits.add_animal(action, photo_id, region))
            edits.set_labels(action, ids[-1], {"individual": name, **labels})
    return ids


def open_screen(name, catalog, monkeypatch, **state):
    """Without the app's background work."""
    monkeypatch.setattr("annotations.label_studio.connection.Connection.start", lambda *_, **__: None)
    monkeypatch.setattr("resight.workbench.state.library.Repeater", lambda *_: None)
    app = AppTest.from_file(str(PAGES / f"{name}.py"), default_timeout=60)
    for key, value in {"folder": str(catalog.folder), **state}.items():
        app.session_state[key] = value
    assert not app.run().exception
    return app
