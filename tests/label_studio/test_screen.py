from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from annotations.label_studio import questions
from annotations.label_studio.connection import Connection
from reid_core.practice.herd import NAMES
from tests.label_studio.stand_in import StandIn

PAGE = Path(__file__).parents[2] / "pages" / "label_studio.py"


@pytest.fixture
def screen(catalog, monkeypatch):
    """Without the app's background work."""
    monkeypatch.setattr(Connection, "start", lambda *_, **__: None)
    monkeypatch.setattr("resight.workbench.state.library.Repeater", lambda *_: None)
    app = AppTest.from_file(str(PAGE), default_timeout=60)
    app.session_state["folder"] = str(catalog.folder)
    return app


def press(screen, label):
    next(button for button in screen.button if button.label == label).click().run()
    assert not screen.exception


def test_a_mistaken_address_is_explained(screen):
    screen.run().text_input[0].set_value("label")
    press(screen, "Connect")
    assert "as the browser shows it" in screen.error[0].value


def test_it_shows_what_waits_and_one_click_answers_a_question(screen, catalog):
    studio = StandIn(catalog)
    studio.sync()
    amber, _, cleo, dune = catalog.animals()
    studio.open(cleo.photo_id).change(cleo.id, individual="Practice Ambr").change(dune.id, side="right").submit()
    catalog.correct().set_labels(dune, side=None)
    studio.sync()
    catalog.correct().set_labels(amber, side="right")

    assert "changes to **1 photo**" in "".join(each.value for each in screen.run().markdown)
    press(screen, f"It is {NAMES[0]}")
    press(screen, "Take the annotator’s")
    assert (catalog.animal(cleo.id).individual, catalog.animal(dune.id).side) == (NAMES[0], "right")
    assert questions.count(catalog.record) == 0
