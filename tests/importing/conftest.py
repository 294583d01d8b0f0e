import pytest

from reid_core import Catalog


@pytest.fixture
def no_gallery(monkeypatch):
    """For tests of the record alone: building the gallery would take a model."""
    monkeypatch.setattr(Catalog, "catch_up", lambda *_: None)
