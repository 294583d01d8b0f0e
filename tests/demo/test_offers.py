import zipfile

import pytest
from streamlit.testing.v1 import AppTest

from annotations import offers
from reid_core import Conflict, ResightError
from reid_core.geometry import Box, Origin, Region
from reid_core.media.photo import read_photo
from reid_core.practice.herd import draw_photo
from resight.demo.publishing import published_folder


def true_region(individual, shot):
    mask = draw_photo(individual, shot)[1]
    return Region.from_mask(mask, Box(0, 0, *mask.shape[::-1]), Origin.PERSON)


def test_an_offer_waits_without_gps_and_is_approved_as_one_action(herd_catalog, phone_photo):
    photo, before = read_photo(phone_photo(1, 8, "1.03N 36.08E.jpg")), herd_catalog.counts()
    assert photo.location
    offers.make_offer(herd_catalog.folder, photo, true_region(1, 8), "practice basil ", "Ranger post")
    assert herd_catalog.counts() == before
    (path,) = offers.waiting_offers(herd_catalog.folder)
    with zipfile.ZipFile(path) as archive:
        assert b"Exif" not in archive.read("photo.jpg")
        assert b"36.08" not in archive.read("offer.json")

    animal = offers.approve(herd_catalog, path, "host")
    assert (animal.individual, animal.box) == ("Practice Basil", true_region(1, 8).box)
    assert (herd_catalog.store.region(animal).mask == true_region(1, 8).mask).all()
    assert herd_catalog.store.photo(animal).location is None
    with pytest.raises(Conflict):
        offers.approve(herd_catalog, path, "host")
    event = herd_catalog.history()[0]
    assert (event.author, "Ranger post" in event.summary) == ("host", True)
    herd_catalog.correct().undo(event.id)
    assert herd_catalog.counts() == before


def test_an_offer_about_a_photo_in_the_catalog_corrects_its_animal(herd_catalog):
    animal = herd_catalog.animals("Practice Amber")[0]
    offers.make_offer(herd_catalog.folder, herd_catalog.store.photo(animal), true_region(0, 0), "007")
    corrected = offers.approve(herd_catalog, offers.waiting_offers(herd_catalog.folder)[0], "host")
    assert (corrected.id, corrected.individual, corrected.origin) == (animal.id, "007", Origin.PERSON)


def test_offers_are_limited_and_a_damaged_one_can_be_declined(tmp_path, phone_photo, monkeypatch):
    monkeypatch.setattr(offers, "MOST_WAITING", 1)
    offers.make_offer(tmp_path, read_photo(phone_photo(0, 3)), true_region(0, 3), "A")
    with pytest.raises(ResightError, match="already has 1 offers"):
        offers.make_offer(tmp_path, read_photo(phone_photo(0, 4)), true_region(0, 4), "A")
    (path,) = offers.waiting_offers(tmp_path)
    path.write_bytes(b"damaged")
    with pytest.raises(ResightError, match="damaged"):
        offers.read_offer(path)
    offers.decline(path)
    assert offers.waiting_offers(tmp_path) == []


def test_the_host_publishes_and_approves_in_the_workbench(herd_catalog, phone_photo):
    offers.make_offer(herd_catalog.folder, read_photo(phone_photo(2, 8)), true_region(2, 8), "Practise Cleo")
    app = AppTest.from_string("from resight.workbench.screens.visitors import show; show()", default_timeout=60)
    app.session_state["folder"] = str(herd_catalog.folder)
    assert (app.run().toggle[0].value, published_folder()) == (False, None)
    app.toggle[0].set_value(True).run()
    assert published_folder() == herd_catalog.folder
    app.toggle[0].set_value(False).run()
    assert published_folder() is None
    app.text_input[0].set_value("Practice Cleo").run().button[0].click().run()
    assert (len(herd_catalog.animals("Practice Cleo")), app.subheader[0].value) == (3, "0 offers waiting")
