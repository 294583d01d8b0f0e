"""Labels, history, encounters and evaluation, driven in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect

from reid_core import Catalog
from reid_core.practice.herd import NAMES
from tests.workbench.test_browser import drop, open_page, press, see, server, settle, zebra


@pytest.fixture
def catalog(herd_catalog, tmp_path, page):
    shutil.copytree(herd_catalog.folder, tmp_path / "home" / "Herd")
    with server(tmp_path / "home") as url:
        page.goto(url)
        see(page, "Drop one photo or many")
        yield Catalog(tmp_path / "home" / "Herd")


def go(page, screen, text):
    open_page(page, screen.lower())
    see(page, text)


def save(page):
    page.get_by_role("button", name="Save").locator("visible=true").click()


def open_form(page, name, label):
    press(page, name)
    expect(page.get_by_label(label).first).to_be_visible()
    settle(page)
    return page.get_by_label(label).first


def test_labels_conflicts_and_history(page, catalog):
    go(page, "Catalog", "4 individuals")
    press(page, NAMES[0])
    see(page, "Side not recorded")
    open_form(page, "Rename", "New name").fill("007")
    save(page)
    see(page, f"formerly {NAMES[0]}")

    open_form(page, "Edit", "Place").fill("North dam")
    catalog.correct("Someone else").set_labels(catalog.animals()[0], species="zebra")
    save(page)
    see(page, "Someone else changed this animal")
    open_form(page, "Edit", "Place").fill("North dam")
    save(page)
    expect(page.get_by_text("Someone else changed")).to_have_count(0)
    settle(page)
    assert (catalog.animals()[0].species, catalog.animals()[0].place) == ("zebra", "North dam")

    page.get_by_text(f"{NAMES[0]}-2.jpg").click()
    settle(page)
    open_form(page, "Split", "New individual").fill("Twin")
    save(page)
    see(page, "5 individuals")

    go(page, "History", "Split 1 photo(s) from 007 as Twin")
    press(page, "Undo")
    see(page, "Undid: Split")
    assert [animal.individual for animal in catalog.animals()[:2]] == ["007", "007"]


def test_an_encounter_is_named_at_once_and_the_catalog_evaluated(page, catalog):
    page.get_by_text("Already cropped").click()
    drop(page, [zebra(1, 5), zebra(1, 6)])
    see(page, "too few resightings to give probabilities")
    page.get_by_text("are one encounter with one animal").click()
    expect(page.get_by_role("switch", name="one encounter")).to_be_checked()
    settle(page)
    press(page, f"This is {NAMES[1]}")
    see(page, f"Saved 2 photos as {NAMES[1]}")
    assert len(catalog.animals(NAMES[1])) == 4

    go(page, "Evaluate", "Hides some named photos")
    press(page, "Evaluate this catalog")
    see(page, "10 photos tested")
    see(page, "The worst misses")
    expect(page.get_by_role("table").get_by_text("Coat pattern")).to_be_visible()
