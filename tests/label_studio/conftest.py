import io
import os
from pathlib import Path

import cv2
import httpx
import numpy as np
import pytest
from PIL import Image

from annotations.label_studio.connection import Connection
from annotations.label_studio.managed import managed_server
from reid_core import Catalog, ResightError, Settings
from reid_core.catalog import edits
from reid_core.geometry import Box, Origin, Region
from reid_core.media.photo import open_photo
from reid_core.practice.herd import NAMES, draw_frame
from tests.label_studio.real_studio import PASSWORD, RealStudio, post_form
from tests.label_studio.stand_in import ANNOTATOR, COLLEAGUE, StandIn

CACHED_VENV = Path.home() / ".cache" / "resight-tests" / "label-studio-venv"
ORIENTATION, GPS = 0x0112, 0x8825


@pytest.fixture(scope="session")
def studio_home(tmp_path_factory):
    return tmp_path_factory.mktemp("studio-home")


@pytest.fixture(scope="session")
def real_server(studio_home):
    """Installed once for all runs. It starts in an environment that would break it if it leaked in."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RESIGHT_LABEL_STUDIO_VENV", os.environ.get("RESIGHT_LABEL_STUDIO_VENV", str(CACHED_VENV)))
        server = managed_server(studio_home)
        try:
            server.installation.install()
        except ResightError as error:
            pytest.skip(str(error))
        with pytest.MonkeyPatch.context() as stray:
            stray.setenv("DJANGO_DB", "no-such-database")
            stray.setenv("HOST", "a-laptop")
            server.start()
        yield server
        server.stop()


@pytest.fixture(scope="session")
def owner(real_server):
    headers = {"Authorization": f"Token {real_server.login.token}"}
    return httpx.Client(base_url=real_server.start(), headers=headers, trust_env=False, timeout=60)


@pytest.fixture(scope="session")
def annotators(real_server, owner):
    invitation = owner.get("/api/invite").json()["token"]
    return {
        email: post_form(real_server.start(), f"/user/signup/?token={invitation}", email=email, password=PASSWORD)
        for email in (ANNOTATOR, COLLEAGUE)
    }


@pytest.fixture
def connect(real_server, studio_home, owner, annotators):
    """Connects a catalog to the real server."""
    connections = []

    def connected(catalog):
        connections.append(connection := Connection(catalog, studio_home))
        connection.connect_managed()
        url = real_server.start()  # an earlier test may have restarted it, so the annotators log in afresh
        sessions = {email: post_form(url, "/user/login/", email=email, password=PASSWORD) for email in annotators}
        return RealStudio(connection, url, owner, sessions)

    yield connected
    for connection in connections:
        connection.stop()


@pytest.fixture(scope="session")
def rotated_frame():
    """Individuals 0 and 1 and their masks, larger than the copy that is sent, stored sideways and with GPS."""
    picture, masks = draw_frame([0, 1], shot=5)
    size = 2000, 1125
    exif, stream = Image.Exif(), io.BytesIO()
    exif[ORIENTATION], exif[GPS] = 6, {1: "N", 2: (1.0, 2.0, 3.0), 3: "E", 4: (36.0, 5.0, 6.0)}
    Image.fromarray(np.rot90(cv2.resize(picture, size))).save(stream, "JPEG", quality=92, exif=exif)
    masks = [cv2.resize(mask.astype(np.float32), size) > 0.5 for mask in masks]
    return open_photo(stream.getvalue(), "<b>$two</b> & more.jpg"), masks


@pytest.fixture(scope="session")
def add_photo():
    """Records a photo with known masks and names, without any model."""

    def add(catalog, photo, masks, names):
        catalog.store.originals.keep(photo)
        with catalog.record.action(f"Added {photo.name}", "tester") as action:
            photo_id, ids = edits.add_photo(action, photo), []
            for mask, name in zip(masks, names, strict=True):
                region = Region.from_mask(mask, Box(0, 0, photo.width, photo.height), Origin.MODEL)
                ids.append(edits.add_animal(action, photo_id, region))
                edits.set_labels(action, ids[-1], {"individual": name, "side": "left"})
        return [catalog.animal(each) for each in ids]

    return add


@pytest.fixture
def catalog(tmp_path, rotated_frame, add_photo):
    """Amber and Basil in the rotated frame, and Cleo and Dune in a small photo."""
    made = Catalog(tmp_path / "catalog", create_with=Settings())
    add_photo(made, *rotated_frame, NAMES[:2])
    stream, left = io.BytesIO(), np.zeros((60, 80), bool)
    Image.new("RGB", (80, 60), "olive").save(stream, "PNG")
    left[10:40, 5:30] = True
    add_photo(made, open_photo(stream.getvalue(), "small.png"), [left, left[:, ::-1]], NAMES[2:4])
    return made


@pytest.fixture(params=["stand-in", "real"])
def studio(request, catalog):
    """With `catalog` sent. Tests run against both, which keeps the stand-in true."""
    made = StandIn(catalog) if request.param == "stand-in" else request.getfixturevalue("connect")(catalog)
    assert made.sync().sent == 2
    return made
