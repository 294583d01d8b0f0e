import io
import json

import numpy as np
import pytest
from PIL import ExifTags, Image


@pytest.fixture(scope="session")
def jpeg():
    """Makes a photo of 80 × 60 stored pixels, different for each seed."""

    def jpeg(seed=0, orientation=1, taken=None, camera=None, xmp=None, gps=False):
        tags, stream = Image.Exif(), io.BytesIO()
        tags[ExifTags.Base.Orientation] = orientation
        if camera:
            tags[ExifTags.Base.Model] = camera
        if taken:
            tags.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
        if gps:
            tags.get_ifd(ExifTags.IFD.GPSInfo).update({1: "S", 2: (1, 30, 0), 3: "E", 4: (36, 15, 0)})
        pixels = np.random.default_rng(seed).integers(0, 255, (60, 80, 3), np.uint8)
        Image.fromarray(pixels).save(stream, "JPEG", exif=tags, **({"xmp": xmp} if xmp else {}))
        return stream.getvalue()

    return jpeg


@pytest.fixture
def write(tmp_path):
    """Writes bytes, text or JSON by relative path, and returns the path of the first."""

    def write(files):
        for name, content in files.items():
            text = content if isinstance(content, str | bytes) else json.dumps(content)
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / next(iter(files))

    return write


@pytest.fixture
def new_catalog(tmp_path_factory):
    from reid_core import Catalog, Settings

    return lambda: Catalog(tmp_path_factory.mktemp("catalog"), create_with=Settings())


@pytest.fixture
def record_only(monkeypatch):
    """Imports into the record without any model: no features are made, and a box's mask is the whole box."""
    from reid_core.catalog import importing
    from reid_core.catalog.store import Store
    from reid_core.geometry import Origin, Region
    from reid_core.sources import ReadOptions, animals, read_source

    def whole(frame, box, confidence, settings):
        return Region(box, np.ones(box.size[::-1], bool), Origin.MODEL, confidence)

    for owner, name in ((importing, "fetch_models"), (Store, "describe"), (Store, "write")):
        monkeypatch.setattr(owner, name, lambda *_: None)
    monkeypatch.setattr(animals, "region_in", whole)
    monkeypatch.setattr(animals, "find_animals", lambda *_: pytest.fail("The detector ran."))

    def record_only(catalog, source, **options):
        entries = read_source(source, ReadOptions(**options))
        return importing.import_entries(catalog.store, entries, source.name, False, "tester", lambda *_: None)

    return record_only
