import pytest
from PIL import Image

from reid_core.practice.herd import draw_photo


@pytest.fixture
def photo(tmp_path):
    """Writes a practice photo. The herd's catalog has not seen shot 2."""

    def write(name, individual, shot=2):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(draw_photo(individual, shot)[0]).save(path, quality=92)
        return path

    return write


@pytest.fixture
def blank_frame(tmp_path):
    Image.new("RGB", (320, 240), "grey").save(tmp_path / "blank.png")
    return tmp_path / "blank.png"
