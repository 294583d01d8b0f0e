"""The demo in Chromium, on a desk and on a phone."""

import os
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from annotations import offers
from reid_core.geometry import Origin
from resight.demo.publishing import publish

AWKWARD_NAME = '<b>"x"</b> ${1+1} {{value}} *a* &amp;'
DEVICES = {
    "desktop": {"viewport": {"width": 1280, "height": 900}},
    "phone": {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True},
}
PATIENCE = 90_000
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture
def visit(server, chromium_path):
    requests = []

    def open_page(device):
        page = browser.new_page(**DEVICES[device])
        page.set_default_timeout(PATIENCE)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(server.url)
        page.locator("[data-leave]").wait_for(state="attached")
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path, args=[LOOPBACK_ONLY])
        yield open_page
        browser.close()
    assert [url for url in requests if url.startswith("http") and not url.startswith(server.url)] == []


def see(page, text, picture=None, within="body"):
    expect(page.locator(within).get_by_text(text).first).to_be_visible(timeout=PATIENCE)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    if picture and (folder := os.environ.get("RESIGHT_SCREENSHOTS")):
        page.wait_for_timeout(1000)
        page.screenshot(path=Path(folder, f"{page.viewport_size['width']}-{picture}.png"), full_page=True)


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def click_a_spot(page, panel):
    page.locator(f"{panel} .pair img").first.click()
    expect(page.locator(panel)).to_contain_text("most like the spot you chose", timeout=PATIENCE)


def test_a_phone_identifies_compares_and_leaves_nothing(server, visit, phone_photo):
    page = visit("phone")
    see(page, "No photo at hand?", "start")
    with page.expect_file_chooser() as camera:
        press(page, "Take a photo")
    assert camera.value.element.get_attribute("capture") == "environment"
    camera.value.set_files(phone_photo(1, 7))
    see(page, "Evidence for Practice Basil", "result")
    click_a_spot(page, "#result")
    page.get_by_role("tab", name="Compare").click()
    press(page, "Compare an example pair")
    see(page, "They agree on")
    click_a_spot(page, "#comparison")
    see(page, "They agree on", "compare")
    page.locator("#second input[type=file]").set_input_files(phone_photo(3, 7))
    see(page, "where the two agree most. Click", within="#comparison")
    page.get_by_role("tab", name="My gallery").click()
    page.get_by_label("First, the individual’s name").fill("Z1")
    page.locator("#known input[type=file]").set_input_files([phone_photo(9, shot, f"{shot}.jpg") for shot in (0, 1)])
    see(page, "Your photos: 2 of at most 2", "gallery")
    page.close(run_before_unload=True)
    server.wait_for_files(0)


def test_a_visitor_corrects_offers_and_downloads(server, visit, herd_catalog, tmp_path):
    publish(herd_catalog.folder)
    try:
        page = visit("desktop")
        (notes := tmp_path / "<i>notes.jpg").write_text("not a photo")
        page.locator("#photo input[type=file]").set_input_files(notes)
        see(page, "<i>notes.jpg: this is not a JPEG", "error")
        see(page, "Click to Upload")
        press(page, "Example 1")
        see(page, "Evidence for Practice Amber", "result")

        press(page, "Fix the mask")
        canvas = page.locator("canvas.ready")
        page.get_by_label("Erase").check()
        canvas.hover()
        page.mouse.down()
        canvas.hover(position={"x": 300, "y": 100})
        page.mouse.up()
        see(page, "Yellow is what counts", "painter")
        press(page, "Match again")
        page.get_by_label("Name", exact=True).fill(AWKWARD_NAME)
        press(page, "Offer to the host")
        see(page, "waits for the host’s approval")
    finally:
        publish(None)
    (offer,) = map(offers.read_offer, offers.waiting_offers(herd_catalog.folder))
    assert (offer.individual, offer.region.origin) == (AWKWARD_NAME, Origin.PERSON)

    press(page, "Save to my gallery")
    see(page, f"In your gallery as {AWKWARD_NAME}.")
    expect(page.get_by_text("In the host’s catalog")).to_have_count(0)
    page.get_by_role("tab", name="My gallery").click()
    with page.expect_download() as download:
        press(page, "Download as a catalog")
    assert "My Resight catalog/record.sqlite" in zipfile.ZipFile(download.value.path()).namelist()
    see(page, "Your photos: 1 of at most 2", "gallery")
    press(page, "Leave out the examples")
    expect(page.get_by_text("Searches also look at")).to_have_count(0, timeout=PATIENCE)
    press(page, "Delete my photos now")
    server.wait_for_files(0)
