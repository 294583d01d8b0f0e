"""`resight sample` and `resight space`, against a loopback stand-in for GitHub."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from streamlit.testing.v1 import AppTest

from reid_core import Catalog
from reid_core.media.encode import to_jpeg
from reid_core.practice.herd import draw_photo
from resight import sample
from resight.cli import main
from resight.demo.examples import choose_examples
from resight.workbench.state import practice


@pytest.fixture
def github(tmp_path, monkeypatch):
    """What it serves, by path."""
    served = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in served else 503)
            self.end_headers()
            self.wfile.write(served.get(self.path, b""))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        for shot, part in enumerate((sample.KNOWN, sample.QUERIES)):
            listing = [{"name": "../README.md"}]
            for individual in (1, 10):
                name = f"z{individual}_left_img-000011{shot}.jpg"
                served[f"/raw/{name}"] = data = to_jpeg(draw_photo(individual, shot)[0])
                sha = hashlib.sha1(f"blob {len(data)}\0".encode() + data).hexdigest()
                listing.append({"name": name, "sha": sha, "download_url": f"{url}/raw/{name}"})
            address = f"/repos/{sample.REPOSITORY}/contents/data/demo/{part}?ref={sample.COMMIT}"
            served[address] = json.dumps(listing).encode()
        monkeypatch.setenv("RESIGHT_SAMPLE_URL", url)
        monkeypatch.setenv("RESIGHT_HOME", str(tmp_path / "home"))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield served
        server.shutdown()


def test_the_sample_becomes_a_catalog_and_a_spaces_examples_with_its_credit(github, capsys, tmp_path):
    assert main(["sample"]) == 0
    printed = capsys.readouterr()
    assert "CC BY-SA" in printed.err
    animals = Catalog(printed.out.strip()).animals()
    assert sorted((animal.individual, animal.side) for animal in animals) == [("z1", "left"), ("z10", "left")]
    assert main(["space", "--out", str(tmp_path / "space")]) == 0
    assert "CC BY-SA" in (tmp_path / "space/README.md").read_text("utf-8")
    assert "CC BY-SA" in choose_examples(tmp_path / "space/sample").credit


def test_a_damaged_download_is_refused_and_the_next_try_goes_on(github, tmp_path):
    path = "/raw/z10_left_img-0000111.jpg"
    whole, github[path] = github[path], b"cut"
    with pytest.raises(sample.Unreachable, match="arrived damaged"):
        sample.download_sample(tmp_path)
    assert not sample.is_downloaded(tmp_path)
    github[path] = whole
    del github["/raw/z1_left_img-0000110.jpg"]  # already here
    sample.download_sample(tmp_path)
    assert sample.is_downloaded(tmp_path)


def test_offline_the_practice_herd_serves(github, capsys, monkeypatch):
    github.clear()
    monkeypatch.setattr(practice, "INDIVIDUALS", 1)
    assert main(["sample"]) == 0
    printed = capsys.readouterr()
    assert "could not be downloaded" in printed.err
    assert [each.name for each in Catalog(printed.out.strip()).individuals()] == ["Practice Amber"]


def test_an_empty_catalog_offers_the_sample(github, monkeypatch):
    monkeypatch.setattr("resight.workbench.session.go_to", lambda page: None)
    app = AppTest.from_string("from resight.workbench.screens.identify import show; show()", default_timeout=60).run()
    next(button for button in app.button if button.label == "Download real zebras").click().run()
    practice.library.opened(sample.catalog_folder()).change.result()
    next(button for button in app.run().button if button.label == "Try a sample photo")
    assert any("StripeSpotter \\(Lahiri" in caption.value for caption in app.caption)


def test_a_space_replaces_itself_and_no_other_folder(tmp_path, capsys):
    for _ in range(2):
        assert main(["space", "--out", str(tmp_path / "space")]) == 0
    requirements = (tmp_path / "space/requirements.txt").read_text()
    assert ("torch" in requirements, "streamlit" in requirements, "label" in requirements) == (True, False, False)
    assert main(["space", "--out", str(tmp_path)]) == 2
    assert "already holds other files" in capsys.readouterr().err
