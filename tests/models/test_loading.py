import shutil
import socket

import pytest

from reid_core import Catalog, ResightError, Settings
from reid_core.media.encode import to_png
from reid_core.media.photo import open_photo
from reid_core.models.hub import EMBEDDER, model_folder
from reid_core.models.tokens import read_tokens
from reid_core.practice.herd import NAMES, draw_photo


def test_a_downloaded_model_needs_no_network(monkeypatch):
    folder = model_folder(EMBEDDER)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("The network was used."))
    assert model_folder(EMBEDDER) == folder


def test_a_model_loads_from_a_folder(tmp_path):
    shutil.copytree(model_folder(EMBEDDER), tmp_path / "model")
    rgb = draw_photo(0, 0)[0]
    assert read_tokens(str(tmp_path / "model"), rgb).summary == pytest.approx(read_tokens(EMBEDDER, rgb).summary)


def test_a_timm_model_takes_over_a_catalog(herd_catalog):
    herd_catalog.change_settings(Settings(model="timm/resnet18.a1_in1k"))
    reopened = Catalog(herd_catalog.folder)
    found = reopened.identify(open_photo(to_png(draw_photo(1, 5)[0]), "new.png"), crops=True).animals[0]
    assert found.candidates[0].individual == NAMES[1]
    assert reopened.evidence(found, found.candidates[0]).query_heat.any()
    assert reopened.check() == []


def test_an_unusable_model_is_refused_and_not_recorded(herd_catalog, tmp_path):
    with pytest.raises(ResightError, match=r"has no config\.json"):
        herd_catalog.change_settings(Settings(model=str(tmp_path)))
    assert herd_catalog.settings == Settings()
