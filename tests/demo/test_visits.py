import gc
import weakref

import pytest

from reid_core import ResightError
from resight.demo.limits import Limits
from resight.demo.scratch import Scratch, remove_stale
from resight.demo.visits import Visits


@pytest.fixture
def visits_with(herd_catalog, tmp_path):
    return lambda **limits: Visits(tmp_path / "visits", Limits(**limits), lambda: herd_catalog)


def ended(visits):
    visits.sweep((sessions := []).append)
    return sessions


def test_an_idle_visit_ends_with_its_files_and_memory_but_not_while_it_works(visits_with):
    visits = visits_with(idle_seconds=0)
    with visits.connected("a"):
        with visits.of("a") as visit:
            assert ended(visits) == []
        folder, catalog = visit.folder, weakref.ref(visit.gallery.catalog)
        del visit
        assert ended(visits) == ["a"]
    gc.collect()
    assert (folder.exists(), catalog()) == (False, None)


def test_a_lost_connection_ends_a_visit(visits_with):
    visits = visits_with(away_seconds=0)
    with visits.connected("a"):
        assert ended(visits) == []
    assert ended(visits) == ["a"]


def test_a_full_demo_says_so(visits_with):
    visits = visits_with(visitors=1)
    with visits.of("a"), pytest.raises(ResightError, match="is full"), visits.of("b"):
        pass


def test_a_running_demos_folder_is_not_stale(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    scratch = Scratch()
    remove_stale()
    assert scratch.folder.is_dir()
    scratch.remove()
