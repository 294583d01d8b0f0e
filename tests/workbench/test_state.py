import threading

import pytest

from reid_core.errors import ResightError
from reid_core.names import free_name
from resight.server.ports import listen
from resight.workbench.state import library
from resight.workbench.state.preferences import change_preferences, read_preferences
from resight.workbench.state.tasks import RecentTasks, Task


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("RESIGHT_HOME", str(tmp_path))


@pytest.mark.parametrize(
    ("taken", "suggested"),
    [([], "ID-001"), (["Amber"], "ID-001"), (["Z9", "z12", "K40"], "z13"), (["007", "3"], "008"), (["A99"], "A100")],
)
def test_the_suggested_name_continues_the_commonest_series(taken, suggested):
    assert free_name(taken) == suggested


def test_a_busy_port_is_refused():
    with listen(0) as taken, pytest.raises(ResightError, match="in use"):
        listen(taken.getsockname()[1])


def test_damaged_preferences_start_afresh(tmp_path):
    (tmp_path / "preferences.json").write_text("{")
    change_preferences(author="Zoë")
    assert read_preferences().author == "Zoë"


@pytest.mark.parametrize("name", ["", "..", "a/b", "a\\b", "x" * 61])
def test_a_new_catalog_stays_in_the_home_folder(name):
    with pytest.raises(ResightError, match="short name"):
        library.new_folder(name)


def test_work_is_begun_once_unless_it_failed():
    tasks, release = RecentTasks(2), threading.Event()

    def refuse(progress):
        release.wait()
        raise ResightError("No.")

    first = tasks.get("key", "Working", refuse)
    assert tasks.get("key", "Working", refuse) is first
    release.set()
    with pytest.raises(ResightError, match="No"):
        first.result()
    assert tasks.get("key", "Working", lambda progress: 7).result() == 7


def test_stopped_work_ends_at_its_next_report_of_progress():
    def count_for_ever(progress):
        while True:
            progress("Counting", 0, 1)

    task = Task("Counting", count_for_ever)
    task.stop(patience=60)
    assert task.failed
    with pytest.raises(ResightError, match="Stopped"):
        task.result()
