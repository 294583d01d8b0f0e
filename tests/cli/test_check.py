import shutil


def test_a_lost_gallery_is_found_and_repaired(resight, herd_catalog):
    command = "check", "--catalog", herd_catalog.folder
    shutil.rmtree(herd_catalog.folder / "gallery")
    ran = resight(*command)
    assert ran.status == 1
    assert "lacks 8" in ran.out
    assert resight(*command, "--repair").status == 0
    assert resight(*command).status == 0


def test_a_lost_original_is_named(resight, herd_catalog):
    animal = herd_catalog.animals()[0]
    herd_catalog.store.originals.path(animal.digest, animal.suffix).unlink()
    ran = resight("check", "--catalog", herd_catalog.folder, "--repair")
    assert ran.status == 1
    assert animal.file in ran.out
