"""Visitors who come through gradio_client."""

import io
import zipfile

import httpx
import numpy as np
import pillow_heif
import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from PIL import Image

from reid_core import Catalog
from reid_core.media.encode import to_png
from reid_core.practice.herd import draw_photo
from resight.cli import main
from resight.demo.publishing import publish

http = httpx.Client(timeout=120, limits=httpx.Limits(max_keepalive_connections=0))


@pytest.fixture
def arrive(server):
    clients = []

    def new_client():
        clients.append(Client(server.url, verbose=False, analytics_enabled=False, download_files=False))
        return clients[-1]

    yield new_client
    for client in clients:
        client.predict(api_name="/leave")
        client.close()
    server.wait_for_files(0)


def identify(client, path):
    html, summary = client.predict(handle_file(path), True, api_name="/identify")
    return html, [candidate["individual"] for candidate in summary["animals"][0]["candidates"]]


def test_visitors_with_the_same_photo_share_nothing(server, arrive, phone_photo):
    first, second, photo = arrive(), arrive(), phone_photo(20, 0)
    first.predict([handle_file(photo)], "First’s", True, api_name="/add")
    second.predict([handle_file(photo)], "Second’s", True, api_name="/add")
    html, names = identify(first, again := phone_photo(20, 1, "again.jpg"))
    assert names[0] == "First’s"
    assert "Second’s" not in html
    assert "file=" not in html
    server.wait_for_files(2)  # a folder each, and no upload
    first.predict(api_name="/leave")
    server.wait_for_files(1)
    assert identify(second, again)[1][0] == "Second’s"
    assert "First’s" not in first.predict(api_name="/gallery")


def test_an_upload_is_never_served_and_only_its_sender_can_use_it(server, arrive, phone_photo):
    owner, other = arrive(), arrive()
    files = {"files": ("a.jpg", phone_photo(0, 5).read_bytes())}
    (path,) = http.post(f"{server.url}gradio_api/upload", files=files).json()
    assert http.get(f"{server.url}gradio_api/file={path}").status_code == 404

    def send(client):
        event = {"data": [{"path": path, "meta": {"_type": "gradio.FileData"}}, True], "fn_index": 0}
        return http.post(f"{server.url}gradio_api/queue/join", json=event | {"session_hash": client.session_hash})

    owner.session_hash += "-by-hand"
    assert [send(owner).status_code, send(other).status_code] == [200, 400]
    http.post(f"{server.url}leave/{owner.session_hash}")


def test_heic_is_read(arrive, tmp_path):
    pillow_heif.from_pillow(Image.fromarray(draw_photo(2, 9)[0])).save(path := tmp_path / "IMG.HEIC")
    assert identify(arrive(), path)[1][0] == "Practice Cleo"


def test_each_limit_has_its_message(arrive, phone_photo, tmp_path):
    client = arrive()
    for name, data, message in [
        ("heavy.jpg", bytes(2_100_000), "heavy.jpg: the demo takes photos of up to 2 MB"),
        ("heavier.jpg", bytes(9_000_000), "the demo takes photos of up to 2 MB"),
        ("wide.png", to_png(np.zeros((2000, 2000), np.uint8)), "wide.png: the demo takes photos of up to 3 megapixels"),
        ("cut.jpg", phone_photo(0, 5).read_bytes()[:3000], "cut.jpg: the file is truncated"),
    ]:
        (tmp_path / name).write_bytes(data)
        with pytest.raises(AppError, match=message):
            identify(client, tmp_path / name)
    three = [handle_file(phone_photo(0, shot, f"{shot}.jpg")) for shot in (5, 6, 7)]
    with pytest.raises(AppError, match="holds up to 2 photos"):
        client.predict(three, "Z1", True, api_name="/add")


def test_the_download_is_a_catalog_with_gps_only_if_asked(server, arrive, phone_photo, tmp_path):
    client = arrive()
    client.predict([handle_file(phone_photo(21, 0))], "007", True, api_name="/add")
    for locations in (False, True):
        url = server.url + client.predict(locations, api_name="/download")[1]
        zipfile.ZipFile(io.BytesIO(http.get(url).content)).extractall(tmp_path / str(locations))
        assert http.get(url).status_code == 404
        catalog = Catalog(tmp_path / str(locations) / "My Resight catalog")
        assert main(["check", "--catalog", str(catalog.folder)]) == 0
        (animal,) = catalog.animals()
        photo = catalog.store.photo(animal)
        assert (animal.individual, photo.width > photo.height) == ("007", True)
        assert bool(photo.location) == bool(catalog.record.value("SELECT latitude FROM photos")) == locations


def test_the_hosts_catalog_shows_only_while_published_and_only_names(arrive, herd_catalog, phone_photo):
    herd_catalog.correct().rename("Practice Amber", "Host’s own")
    for animal in herd_catalog.animals():
        herd_catalog.correct().set_labels(animal, place="Secret spring", notes="Secret den", date="1999-01-02")
    revision, photo = herd_catalog.record.revision, phone_photo(0, 5)
    assert "Host’s own" not in identify(arrive(), photo)[0]
    publish(herd_catalog.folder)
    try:
        html, names = identify(arrive(), photo)
    finally:
        publish(None)
    assert names[0] == "Host’s own"
    assert [word for word in ("Secret ", "1999-", "Amber-1.jpg", str(herd_catalog.folder)) if word in html] == []
    assert herd_catalog.record.revision == revision
