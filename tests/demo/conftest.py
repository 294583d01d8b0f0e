"""One demo server for all of these tests. It runs from the folder that `resight space` writes."""

import io
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from reid_core.practice.herd import draw_photo
from resight.cli import main

# As in a Space, where neither is installed. RESIGHT_SPACE_PYTHON names an interpreter that truly lacks them.
WITHOUT_WORKBENCH = (
    "import runpy, sys; sys.modules.update(streamlit=None, label_studio_sdk=None); "
    "runpy.run_path('app.py', run_name='__main__')"
)


@dataclass
class Server:
    url: str
    temporary: Path

    def visitors_files(self):
        uploads = [path for path in self.temporary.glob("resight-demo-*/uploads/**/*") if path.is_file()]
        return [*self.temporary.glob("resight-demo-*/visits/*"), *uploads]

    def wait_for_files(self, count):
        deadline = time.monotonic() + 30
        while len(self.visitors_files()) != count:
            assert time.monotonic() < deadline, self.visitors_files()
            time.sleep(0.1)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    space, temporary = tmp_path_factory.mktemp("space"), tmp_path_factory.mktemp("demo-temporary")
    assert main(["space", "--out", str(space)]) == 0
    (stale := temporary / "resight-demo-killed").mkdir()
    (stale / "in-use").touch()
    limits = {"UPLOAD_MB": "2", "MEGAPIXELS": "3", "GALLERY_PHOTOS": "2"}
    environment = {f"RESIGHT_DEMO_{name}": value for name, value in limits.items()}
    environment |= {"TMPDIR": str(temporary), "GRADIO_SERVER_PORT": "0"}
    python = os.environ.get("RESIGHT_SPACE_PYTHON")
    process = subprocess.Popen(
        [python, "app.py"] if python else [sys.executable, "-c", WITHOUT_WORKBENCH],
        cwd=space,
        env=os.environ | environment,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )
    try:
        log = ""
        while not (found := re.search(r"http://127\.0\.0\.1:\d+/", log)):
            log += (line := process.stderr.readline())
            assert line, log
        assert not stale.exists()
        yield Server(found[0], temporary)
    finally:
        process.terminate()
        log = process.communicate(timeout=60)[1]
    assert "Traceback" not in log, log
    assert list(temporary.glob("resight-demo-*")) == []


@pytest.fixture
def phone_photo(tmp_path):
    """Writes a practice zebra as a phone would: on its side, with the turn and the GPS in its EXIF."""

    def write(individual, shot, name="IMG_1.JPG"):
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = 6
        exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (1.0, 2.0, 3.0), 3: "E", 4: (36.0, 5.0, 6.0)})
        stream = io.BytesIO()
        Image.fromarray(draw_photo(individual, shot)[0]).rotate(90, expand=True).save(stream, "JPEG", exif=exif)
        (path := tmp_path / name).write_bytes(stream.getvalue())
        return path

    return write
