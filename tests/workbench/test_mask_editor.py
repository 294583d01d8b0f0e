"""The mask editor, driven in Chromium."""

import shutil

import numpy as np
from playwright.sync_api import expect

from annotations.review.mask_queue import mask_queue
from reid_core import Catalog
from reid_core.geometry import Box, Origin
from tests.workbench.test_browser import drop, open_page, press, see, server, settle, zebra


def answered(page, steps):
    expect(page.locator(f'.editor[data-steps="{steps}"][aria-busy="false"]')).to_be_visible()


def spot(page, x, y):
    """From fractions of the canvas's height, counted from its centre."""
    box = page.locator(".editor canvas").bounding_box()
    return box["x"] + box["width"] / 2 + x * box["height"], box["y"] + (0.5 + y) * box["height"]


def drag(page, start, end):
    page.mouse.move(*spot(page, *start))
    page.mouse.down()
    page.mouse.move(*spot(page, *end), steps=4)
    page.mouse.up()


def test_clicks_brush_undo_a_conflict_and_the_queue(page, herd_catalog, tmp_path):
    shutil.copytree(herd_catalog.folder, tmp_path / "home" / "Herd")
    catalog = Catalog(tmp_path / "home" / "Herd")
    first, second, third = (each.animal for each in list(mask_queue(catalog.record))[:3])
    with server(tmp_path / "home") as url:
        page.goto(f"{url}/history")
        settle(page)
        open_page(page, "annotate")
        answered(page, 0)
        page.mouse.click(*spot(page, 0, -0.4))
        answered(page, 1)
        page.mouse.click(*spot(page, 0, 0), button="right")
        answered(page, 2)
        for x, y in [spot(page, step / 20, 0.4) for step in range(6)]:
            page.mouse.click(x, y)
        answered(page, 8)
        for _ in range(8):
            page.keyboard.press("Control+z")
        page.keyboard.press("b")
        drag(page, (-0.3, -0.4), (0.3, -0.4))
        drag(page, (-0.3, 0.45), (0.3, 0.45))
        for key in "zzyc":  # C would open Streamlit's own dialog
            page.keyboard.press(key)
        answered(page, 1)
        expect(page.get_by_role("dialog")).to_have_count(0)
        for leave in (  # with an unsaved drawing it asks first, and no means no
            lambda: page.evaluate("history.back()"),
            lambda: open_page(page, "catalog"),
            lambda: open_page(page, "history"),
        ):
            with page.expect_event("dialog") as asked:
                page.once("dialog", lambda dialog: dialog.dismiss())
                leave()
            assert "not saved" in asked.value.message
            expect(page).to_have_url(f"{url}/annotate")
        page.keyboard.press("Escape")
        answered(page, 1)

        catalog.correct("A colleague").set_labels(first, side="left")
        page.keyboard.press("s")
        see(page, "A colleague changed this animal")
        answered(page, 1)
        page.keyboard.press("s")
        see(page, "Candidates")

        saved, photo = catalog.animal(first.id), catalog.store.photo(first)
        before, after = (
            catalog.store.region(each).within(Box(0, 0, photo.width, photo.height)) for each in (first, saved)
        )
        assert (saved.individual, saved.side, saved.origin) == (first.individual, "left", Origin.PERSON)
        assert after.sum() > before.sum()
        assert np.array_equal(before[photo.height // 4 :], after[photo.height // 4 :])

        for animal in (second, third):
            answered(page, 0)
            page.keyboard.press("Enter")
            see(page, animal.file)
        assert catalog.animal(second.id).mask_checked
        assert catalog.animal(second.id).mask_id == second.mask_id

        answered(page, 0)
        page.keyboard.press("a")
        see(page, "the animal that was missed")
        answered(page, 0)
        drag(page, (-0.4, -0.3), (0, 0.3))
        answered(page, 1)
        for key in "+++":
            page.keyboard.press(key)
        page.keyboard.press("s")
        see(page, "Saved. The new pattern")
        assert catalog.counts().animals == 9
        answered(page, 0)
        page.keyboard.press("Delete")
        see(page, "Deleted the animal")
        assert catalog.counts().animals == 8

        page.get_by_role("link", name="Identify").click()
        see(page, "Drop one photo or many")
        page.get_by_text("Already cropped").click()
        drop(page, [zebra(2, 5)])
        see(page, "Your decision")
        press(page, "Fix the mask")
        answered(page, 0)
        page.keyboard.press("e")
        drag(page, (-0.1, 0), (0.1, 0))
        page.keyboard.press("Enter")
        press(page, "This is Practice Cleo")
        see(page, "This photo is in the catalog as Practice Cleo")
        assert catalog.animals()[-1].origin == Origin.PERSON
