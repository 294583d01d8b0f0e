import pytest

from tests.video.clips import panned, scene, write

GPS = "+01.2921+036.8219/"


@pytest.fixture(scope="session")
def pair_clip(tmp_path_factory):
    """Individuals 1 and 2 for a second and a half, with a date and a place. Read it, never change it."""
    tags = {"creation_time": "2024-03-31T06:15:00Z", "location": GPS, "title": "Secret waterhole"}
    return write(tmp_path_factory.mktemp("clips") / "pair.mp4", panned(scene(1, 2), 15), tags=tags)
