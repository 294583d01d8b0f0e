import pytest

from reid_core import Catalog
from reid_core.practice.herd import NAMES
from tests.cluster.servers import MINIO, kill_tree, s3_server
from tests.hardening.test_kills import card
from tests.hardening.test_mishaps import best_for


@pytest.fixture
def s3(tmp_path, monkeypatch):
    if not MINIO:
        pytest.skip("MinIO is not installed.")
    with s3_server(tmp_path / "s3") as (process, variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        yield process


def test_a_gallery_moves_to_s3_works_there_and_comes_back(s3, herd_catalog, herd_folder, resight, tmp_path):
    folder, bucket = herd_catalog.folder, tmp_path / "s3/data/galleries"
    assert resight("gallery", "--catalog", folder, "--to", "s3://galleries/park/").out.startswith(
        "s3://galleries/park/"
    )
    assert (list(folder.glob("gallery/*.lance")), len(list(bucket.glob("park/*/*.lance")))) == ([], 6)
    other = "--catalog", tmp_path / "other"  # under the same prefix, and neither harms the other
    assert (
        resight("import", card(tmp_path / "card", 20), *other, "--crops", "--gallery", "s3://galleries/park").status
        == 0
    )
    herd_catalog.correct().delete_photo(herd_catalog.animals()[0].photo_id)
    assert (herd_catalog.check(), resight("check", *other).status) == ([], 0)
    assert best_for(Catalog(folder), 2) == NAMES[2]
    assert resight("backup", "--catalog", folder, "--out", tmp_path / "backup.zip").status == 0
    assert resight("restore", tmp_path / "backup.zip", "--catalog", tmp_path / "restored").status == 0
    assert resight("gallery", "--catalog", tmp_path / "restored").out == f"{tmp_path / 'restored/gallery'}\n"
    assert resight("gallery", "--catalog", folder, "--to", "local").status == 0
    assert (len(list(folder.glob("gallery/*.lance"))), herd_catalog.check()) == (6, [])


def test_storage_that_cannot_be_reached_is_named_and_loses_nothing(s3, herd_catalog, resight, monkeypatch):
    where = "--catalog", herd_catalog.folder
    for place, cause in (("s3://no-such-bucket", "cannot be reached"), ("galleries", "is at s3://BUCKET/PREFIX")):
        assert cause in resight("gallery", *where, "--to", place).err
    assert (resight("check", *where).status, resight("gallery", *where, "--to", "s3://galleries").status) == (0, 0)
    kill_tree(s3)
    assert "cannot be reached" in resight("check", *where).err
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    assert "needs AWS_ACCESS_KEY_ID" in resight("check", *where).err
    assert resight("gallery", *where, "--to", "local").status == 0
    assert (herd_catalog.counts().named, herd_catalog.check()) == (8, [])
