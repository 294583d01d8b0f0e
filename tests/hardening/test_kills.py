"""After each kill, what was acknowledged is there and `check` passes. The sync's turn is in tests/label_studio."""

from reid_core import Catalog
from reid_core.geometry import fitted, resize, size_of
from reid_core.media.encode import to_jpeg
from reid_core.practice.herd import NAMES, draw_photo
from tests.hardening import killing
from tests.hardening.killing import ROUNDS, acknowledged_before_a_kill, history_of


def card(folder, individual):
    (folder / f"Z{individual}").mkdir(parents=True)
    for shot in range(3):
        pixels = draw_photo(individual, shot)[0]
        (folder / f"Z{individual}/{shot}.jpg").write_bytes(to_jpeg(resize(pixels, fitted(size_of(pixels), 300))))
    return folder


def test_in_an_import(_imported_herd, copy_of, tmp_path):
    cards = [card(tmp_path / f"card-{at}", 20 + at) for at in range(2)]
    for seed in ROUNDS:
        folder = copy_of(_imported_herd, f"catalog-{seed}").folder
        acknowledged = acknowledged_before_a_kill(killing.importing, seed, 4, folder, cards)
        catalog = Catalog(folder)
        assert {(each.file, each.individual) for each in catalog.animals()} >= set(acknowledged)
        assert catalog.check() == []
        for each in cards:
            catalog.import_photos(each, crops=True)
        assert (catalog.counts().photos, catalog.counts().named, catalog.check()) == (14, 14, [])


def test_in_corrections(herd_catalog):
    for seed in ROUNDS:
        acknowledged = acknowledged_before_a_kill(killing.correcting, seed, 3, herd_catalog.folder, seed)
        catalog = Catalog(herd_catalog.folder)
        changes = catalog.record.rows("SELECT field, row_id, new FROM changes WHERE table_name = 'animals' ORDER BY id")
        assert set(map(tuple, changes)) >= set(acknowledged)
        latest = {(field, animal): value for field, animal, value in changes if field in ("mask_id", "notes")}
        assert latest == {(field, animal): getattr(catalog.animal(animal), field) for field, animal in latest}
        assert catalog.check() == []


def test_in_merges(herd_catalog):
    for seed in ROUNDS:
        acknowledged = acknowledged_before_a_kill(killing.merging, seed, 2, herd_catalog.folder, *NAMES[:2])
        catalog = Catalog(herd_catalog.folder)
        assert history_of(catalog) >= set(acknowledged)
        assert sorted(each.photos for each in catalog.individuals()) in ([2, 2, 2, 2], [2, 2, 4])
        assert catalog.check() == []
        if catalog.counts().individuals == 3:
            catalog.correct().undo(catalog.history()[0].id)


def test_in_training(trainable_catalog):
    animals = trainable_catalog.animals()
    for seed in ROUNDS:
        acknowledged = acknowledged_before_a_kill(killing.training, seed, 12, trainable_catalog.folder)
        catalog = Catalog(trainable_catalog.folder)
        assert history_of(catalog) >= set(acknowledged)
        assert (catalog.animals(), catalog.check()) == (animals, [])
