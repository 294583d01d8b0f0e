"""A catalog of each released format opens whole."""

import hashlib
import sqlite3
from contextlib import closing

import pytest

from reid_core import Catalog
from reid_core.catalog.record import RECORD_FILE
from reid_core.catalog.schema import FORMAT_VERSION, MIGRATIONS


def test_a_released_migration_never_changes():
    assert hashlib.sha256(MIGRATIONS[0].encode()).hexdigest()[:16] == "2e1da85a3a6899fd"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION))
def test_an_earlier_format_keeps_its_animals_history_and_searches(herd_catalog, copy_of, herd_folder, version):
    herd_catalog.correct("Ada").rename(herd_catalog.individuals()[0].name, "007")
    old = copy_of(herd_catalog, "old").folder
    (old / RECORD_FILE).rename(old / "new.sqlite")
    with closing(sqlite3.connect(old / "old.sqlite")) as record:
        record.executescript("".join(MIGRATIONS[:version]) + f"PRAGMA user_version = {version};")
        record.execute("ATTACH ? AS new", [str(old / "new.sqlite")])
        for (table,) in record.execute("SELECT name FROM main.sqlite_master WHERE type = 'table'").fetchall():
            columns = ", ".join(row[1] for row in record.execute(f"PRAGMA main.table_info({table})"))
            record.execute(f"INSERT OR REPLACE INTO main.{table} SELECT {columns} FROM new.{table}")
        record.commit()
    (opened := old.with_name("opened")).mkdir()
    (old / "old.sqlite").rename(opened / RECORD_FILE)
    for part in ("photos", "gallery", "fits"):
        (old / part).rename(opened / part)

    catalog = Catalog(opened)
    assert catalog.record.value("PRAGMA user_version") == FORMAT_VERSION
    assert (catalog.animals(), catalog.history()) == (herd_catalog.animals(), herd_catalog.history())
    assert catalog.settings == herd_catalog.settings
    assert catalog.check() == []
    assert catalog.review(catalog.animals("007")[0]).candidates[0].individual == "007"
    catalog.correct().undo(catalog.history()[0].id)
    assert "007" not in [each.name for each in catalog.individuals()]
