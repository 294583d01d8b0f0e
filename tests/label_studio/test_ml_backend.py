import httpx
import pytest

from annotations.label_studio import ledger
from annotations.label_studio.drawn import copy_name
from annotations.label_studio.ml_backend import MlBackend
from annotations.label_studio.results import read_results
from reid_core.geometry import resize_mask
from reid_core.practice.herd import NAMES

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
