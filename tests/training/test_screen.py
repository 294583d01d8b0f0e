"""The Train screen, in Chromium."""

from playwright.sync_api import expect

from reid_core.practice.herd import NAMES
from tests.workbench.test_browser import drop, open_page, press, see, server, settle, zebra


def test_training_runs_beside_the_app_and_its_method_is_offered_then_taken_back(page, trainable_catalog):
    with server(trainable_catalog.folder.parent) as url:
        page.goto(f"{url}/train")
        see(page, "Not trained yet")
        page.get_by_text("pattern-softmax").click()
        settle(page)
        page.get_by_text("Settings for specialists").click()
        page.get_by_label("Changes").fill("steps=8 side=64 batch=4")
        press(page, "Start training")
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
        see(page, "The new pattern-softmax model is in use")
        see(page, "Loss (lower is better)")

        page.get_by_role("link", name="Identify").click()
        see(page, "Already cropped")
        page.get_by_text("Already cropped").click()
        drop(page, zebra(2, 5))
        see(page, f"Evidence for {NAMES[2]}")
        page.get_by_role("combobox", name="Method").click()
        page.get_by_role("option").last.click()
        see(page, "100%")

        open_page(page, "train")
        page.get_by_text("pattern-softmax", exact=True).click()
        settle(page)
        press(page, "Stop using this model")
        see(page, "Not trained yet")
    assert trainable_catalog.settings.trained == ()
