"""Catalogs of tiny drawn photos with plain masks, which need no model."""

import io
from itertools import count

import numpy as np
import pytest
from PIL import ExifTags, Image

from reid_core import Catalog, Settings
from reid_core.catalog import edits
from reid_core.geometry import Box, Origin, Region
from reid_core.media.photo import open_photo

SIZE = 64, 48


def _photo_bytes(seed, gps, orientation, kind, **options):
    pixels = np.random.default_rng(seed).integers(256, size=(6, 8, 3), dtype=np.uint8)
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = orientation
    tags[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: "2024:03:01 08:00:05"}
    if gps:
        north, east = ((abs(each), 0.0, 0.0) for each in gps)
        tags[ExifTags.IFD.GPSInfo] = {1: "SN"[gps[0] >= 0], 2: north, 3: "WE"[gps[1] >= 0], 4: east}
    stream = io.BytesIO()
    Image.fromarray(pixels).resize(SIZE).save(stream, kind, exif=tags, **options)
    return stream.getvalue()


class Season:
    def __init__(self, folder):
        self.catalog, self._numbers = Catalog(folder, Settings()), count(1)
        self.catalog.record.rows("PRAGMA synchronous = OFF")

    def photo(self, gps=None, file=None, orientation=1, kind="JPEG", trailer=b"", **options):
        number = next(self._numbers)
        data = _photo_bytes(number, gps, orientation, kind, **options) + trailer
        return open_photo(data, file or f"IMG_{number}.jpg")

    def see(self, individual, date="2024-03-01", photo=None, gps=None, box=(8, 4, 32, 24), mask=None, **labels):
        photo, box = photo or self.photo(gps), Box(*box)
        region = Region(box, np.ones(box.size[::-1], bool) if mask is None else mask, Origin.PERSON)
        self.catalog.store.originals.keep(photo)
        with self.catalog.record.action("Saw an animal", "tester") as action:
            animal_id = edits.add_animal(action, edits.add_photo(action, photo), region)
            edits.set_labels(action, animal_id, {"individual": individual, "date": date, **labels})
        return self.catalog.animal(animal_id)


@pytest.fixture
def season(tmp_path):
    return Season(tmp_path / "zebras")


@pytest.fixture
def survey(season):
    """Awkward names at two stations, with one animal that has no name and one that has no date."""
    pan, ford = {"gps": (-1.2921, 36.8219), "place": "North pan"}, {"gps": (-1.3021, 36.8219), "place": "Ford"}
    zebra = {"species": "Equus quagga", "side": "left"}
    season.see("007", "2024-03-01T08:00:05", encounter="e1", sex="F", notes="at -1.2921, 36.8219", **pan, **zebra)
    season.see("007", "2024-03-01T08:00:09", encounter="e1", **pan, **zebra | {"side": "right"})
    season.see("7", "2024-03-01T08:10:00", quality=3, **pan, **zebra)
    season.see("=1+1", "2024-03-03", **ford, **zebra)
    season.see("Åsa */ Jo; jr", "2024-03-04T17:30:00", **ford, **zebra)
    season.see("007", "2024-03-04T17:35:00", encounter="e2", **ford, **zebra)
    season.see(None, "2024-03-04T19:00:00", **ford, **zebra)
    season.see("7", None, **pan, **zebra)
    return season.catalog
