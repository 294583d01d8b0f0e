from dataclasses import replace

import pytest

from annotations.formats.catalog_zip import copy_catalog
from annotations.review.review_queue import ReviewQueue
from reid_core import Catalog
from reid_core.media.encode import to_jpeg
from reid_core.practice.herd import draw_photo
from reid_core.sources import entries_from_uploads

# By file: individual, shot and encounter label. The herd's catalog knows individuals 0 to 3.
SEASON = {
    "burst-1.jpg": (0, 2, "morning"),
    "burst-2.jpg": (0, 3, "morning"),
    "known.jpg": (1, 2, None),
    "stranger-1.jpg": (7, 0, None),
    "stranger-2.jpg": (7, 1, None),
    "stranger-3.jpg": (7, 2, None),
}


@pytest.fixture(scope="session")
def _prepared_season(_imported_herd, tmp_path_factory):
    copy_catalog(_imported_herd, folder := tmp_path_factory.mktemp("season") / "catalog")
    catalog = Catalog(folder)
    entries = entries_from_uploads([(file, to_jpeg(draw_photo(*shot[:2])[0])) for file, shot in SEASON.items()])
    catalog.import_photos([replace(each, encounter=SEASON[each.file][2]) for each in entries], crops=True)
    ReviewQueue(catalog).prepare()
    return catalog


@pytest.fixture
def season(_prepared_season, copy_of):
    """The herd's catalog, with SEASON unnamed and searched for."""
    return copy_of(_prepared_season, "season")


@pytest.fixture
def review_queue(season):
    queue = ReviewQueue(season)
    queue.prepare()
    return queue


@pytest.fixture
def calibrate(season):
    """The herd is too small to calibrate itself, so the known animals' searches are declared sure."""
    sql = """REPLACE INTO review_searches SELECT key, kind, revision, fit, '[[9, 0, 0], [0.5]]', 1, found
        FROM review_searches, (SELECT 0 AS kind UNION SELECT 1)
        WHERE key IN (SELECT key FROM live_animals WHERE file NOT LIKE 'stranger%')"""
    return lambda: season.record.rows(sql)
