import pytest

from tests.teaching.sea import add_frame, marked_catalog, sea_frame


@pytest.fixture(scope="session")
def _taught_catalog(tmp_path_factory):
    catalog = marked_catalog(tmp_path_factory.mktemp("taught"), 3)
    pair = sea_frame(50, fins=2)
    add_frame(catalog, pair, pair.regions[:1])
    catalog.train("finder", author="tester")
    return catalog


@pytest.fixture
def taught_catalog(_taught_catalog, copy_of):
    """Taught on four frames. In the last, one of two fins is not marked."""
    return copy_of(_taught_catalog)
