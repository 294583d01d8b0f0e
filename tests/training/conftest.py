import pytest

from reid_core import Catalog, Settings
from reid_core.practice.herd import write_herd


@pytest.fixture(scope="session")
def _imported_larger_herd(tmp_path_factory):
    folder = tmp_path_factory.mktemp("larger-herd")
    write_herd(folder / "photos", individuals=8, shots=2)
    catalog = Catalog(folder / "catalog", create_with=Settings())
    catalog.import_photos(folder / "photos", crops=True, author="tester")
    return catalog


@pytest.fixture
def trainable_catalog(_imported_larger_herd, copy_of):
    """Shots 0 and 1 of individuals 0 to 7."""
    return copy_of(_imported_larger_herd)
