import httpx
import pytest

from annotations.label_studio import ledger
from annotations.label_studio.connection import Connection
from annotations.label_studio.drawn import copy_name
from annotations.label_studio.ml_backend import MlBackend
from annotations.label_studio.results import read_results
from reid_core import ResightError
from reid_core.geometry import resize_mask
from reid_core.practice.herd import NAMES
from resight.server.accounts import Accounts
from resight.server.ports import listen
from tests.label_studio.real_studio import RealStudio
from tests.workbench.test_browser import server

COPY = 1600, 900


@pytest.fixture
def backend(catalog):
    served = MlBackend(catalog)
    with httpx.Client(base_url=served.url, trust_env=False, timeout=300) as client:
        yield client
    served.stop()


def predicted(backend, image, *prompts):
    request = {"tasks": [{"data": {"image": image}}], "params": {"context": {"result": prompts} if prompts else None}}
    (answer,) = backend.post("/predict", json=request).raise_for_status().json()["results"]
    return read_results(answer["result"], COPY).regions


def test_it_answers_only_with_its_key_and_only_about_the_catalog(backend):
    assert backend.get("/health").json()["status"] == "UP"
    assert backend.post("/setup", json={"project": "1"}).json()["model_version"] == "Resight"
    assert backend.get(backend.base_url.join("/health")).status_code == 404
    assert backend.post(backend.base_url.join("/wrong/predict")).status_code == 404
    assert backend.post("/predict", content=b"not JSON").status_code == 400
    assert predicted(backend, "/data/upload/1/another-photo.jpg") == []


def test_recorded_masks_and_clicks(backend, catalog, rotated_frame):
    basil = catalog.animals()[1]
    image = f"/data/upload/1/0a1b2c3d-{copy_name(ledger.photo_even_if_deleted(catalog.record, basil.photo_id))}"
    assert [region.individual for region in predicted(backend, image)] == list(NAMES[:2])
    x, y = (basil.box.x + basil.box.width / 2) / 20, (basil.box.y + basil.box.height / 2) / 11.25
    (region,) = predicted(backend, image, {"type": "keypointlabels", "value": {"x": x, "y": y}, "is_positive": True})
    truth = resize_mask(rotated_frame[1][1], COPY)
    assert (region.mask & truth).sum() / (region.mask | truth).sum() > 0.6


def test_the_real_server_gets_its_masks_from_it(connect, catalog, backend):
    studio = connect(catalog)
    studio.sync()
    studio.server.register_backend(studio.project_id, str(backend.base_url).rstrip("/"))
    task = studio.task(catalog.animals()[0].photo_id)
    studio.owner.delete(f"/api/predictions/{task.prediction}/").raise_for_status()
    (prediction,) = studio.owner.get(f"/api/tasks/{task.id}/").json()["predictions"]
    assert [region.individual for region in read_results(prediction["result"], COPY).regions] == list(NAMES[:2])


def test_a_teams_server_gets_its_masks_from_the_workbenchs_with_a_key(real_server, owner, catalog, tmp_path):
    Accounts(home := tmp_path / "home").set_password("host", "a password for tests")
    (connection := Connection(catalog, home)).connect(real_server.start(), real_server.login.token)
    connection.sync()
    studio = RealStudio(connection, real_server.start(), owner, {}, real_server.login.token)
    with listen(0) as unused:
        nowhere = f"http://127.0.0.1:{unused.getsockname()[1]}"
    with pytest.raises(ResightError, match="could not use"):
        connection.offer_backend(nowhere)
    with server(home, {"root": tmp_path}) as url:
        httpx.get(f"{url}/login", trust_env=False, timeout=120)
        connection.offer_backend(url)
        (offered,) = owner.get("/api/ml/", params={"project": studio.project_id}).json()
        task = studio.task(catalog.animals()[0].photo_id)
        asked = {"task": task.id, "context": {}}
        answer = owner.post(f"/api/ml/{offered['id']}/interactive-annotating", json=asked).json()
        assert [each.individual for each in read_results(answer["data"]["result"], COPY).regions] == list(NAMES[:2])
        assert httpx.get(f"{offered['url']}/health", auth=("resight", "wrong"), trust_env=False).status_code == 401
        connection.disconnect()
        assert "errors" in owner.post(f"/api/ml/{offered['id']}/interactive-annotating", json=asked).json()
