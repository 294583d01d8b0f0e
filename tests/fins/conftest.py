import pytest

from reid_core import Catalog
from reid_core.catalog import edits
from tests.fins.drawn import SETTINGS, fin_photo


@pytest.fixture
def fin_catalog(tmp_path):
    """Makes a catalog of drawn fins with known masks, without any model, and gives their true traces too."""

    def make(count, **how):
        catalog, truths = Catalog(tmp_path / "home" / "Fins", create_with=SETTINGS), []
        for individual in range(count):
            photo, region, truth = fin_photo(individual, **how)
            catalog.store.originals.keep(photo)
            with catalog.record.action(f"Added {photo.name}", "tester") as action:
                animal_id = edits.add_animal(action, edits.add_photo(action, photo), region)
                edits.set_labels(action, animal_id, {"individual": f"Fin {individual}"})
            truths.append(truth)
        return catalog, truths

    return make
