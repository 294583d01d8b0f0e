import pytest

from reid_core import Catalog
from tests.cli.conftest import resight  # noqa: F401


@pytest.fixture
def no_gallery(monkeypatch):
    """For tests of the record alone: building the gallery would take a model."""
    monkeypatch.setattr(Catalog, "catch_up", lambda *_: None)
