"""The screens, driven in Chromium against a real server."""

import io
import json
import os
import re
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

from reid_core.media.encode import to_jpeg
from reid_core.practice.herd import draw_photo
from resight.workbench.shell import menu_of, title_of

PATIENCE = int(
    os.environ.get("RESIGHT_TEST_PATIENCE", 180_000)
)  # milliseconds; the first photo may wait for models to download
AWKWARD_NAME = "*a* <b> :red[x] :smile: ![](x) -> $1$"
expect.set_options(timeout=PATIENCE)


@contextmanager
def server(home, options=None, **environment):
    """`options` are the paths that `serve` takes."""
    paths = {"catalog": None} | (options or {})
    given = ", ".join(f"{name}={path and f'Path({str(path)!r})'}" for name, path in paths.items())
    program = f"from pathlib import Path; from resight.server import serve; serve(port=0, open_browser=False, {given})"
    process = subprocess.Popen(
        [sys.executable, "-c", program],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"RESIGHT_HOME": str(home), **environment},
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    )
    try:
        yield next(found[0] for line in process.stderr if (found := re.search(r"https?://127\.0\.0\.1:\d+", line)))
    finally:
        process.terminate()
        log = process.communicate(timeout=60)[1]
        print(log)
    assert "Traceback" not in log


def jpeg_file(name, pixels):
    return {"name": name, "mimeType": "image/jpeg", "buffer": to_jpeg(pixels)}


def zebra(individual, shot):
    return jpeg_file(f"shot-{shot}.jpg", draw_photo(individual, shot)[0])


def settle(page):
    """Idle for half a second on end: just after a click, the run that it asks for has not begun yet."""
    page.evaluate("window.idleSince = null")
    page.wait_for_function(
        """() => {
            const idle = document.querySelector("[data-testid=stApp]")?.dataset.testScriptState === "notRunning";
            window.idleSince = idle ? (window.idleSince ?? performance.now()) : null;
            return idle && performance.now() - window.idleSince > 500;
        }"""
    )


def see(page, text):
    expect(page.get_by_text(text).first).to_be_visible()
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def link_to(page, name):
    """In the navigation bar, opening the menu that holds it."""
    if menu := menu_of(name):
        page.get_by_test_id("stTopNavSection").filter(has_text=menu).locator("visible=true").first.click()
    links = page.get_by_test_id("stTopNavDropdownLink" if menu else "stTopNavLink")
    return links.filter(has_text=title_of(name)).locator("visible=true").first


def open_page(page, name):
    link_to(page, name).click()


def drop(page, files, uploader=0):
    settle(page)
    page.locator("input[type=file]").nth(uploader).set_input_files(files)


def test_a_newcomer_imports_identifies_confirms_and_finds_the_photo_again(page, herd_folder, tmp_path):
    query = zebra(2, 5)
    # Other bytes, so that it is searched for rather than recognised as a photo that the catalog holds.
    similar = query | {"name": "similar.jpg", "buffer": query["buffer"] + b"\0"}

    with server(tmp_path / "home") as url:
        page.goto(url)
        press(page, "Import known animals")
        see(page, "one subfolder for each individual, named after it")
        page.get_by_text("Already cropped").click()
        drop(page, herd_folder)
        see(page, "Found 8 photos of 4 named individuals")
        press(page, "Import 8 photos")
        see(page, "Imported 8 photos with 8 animals")

        page.get_by_role("link", name="Identify").click()
        see(page, "Drop one photo or many")
        drop(page, [query])
        see(page, "1. Practice Cleo")
        see(page, "Share of the score")
        expect(page.locator(".st-key-tiles-stages img")).to_have_count(4)
        expect(page.get_by_role("img", name="Heatmap")).to_be_visible()
        page.get_by_text("Click a spot", exact=True).click()
        page.get_by_alt_text("Click a spot on the animal").click()
        see(page, "most like the spot you clicked")
        with page.expect_download() as download:
            press(page, "Download this result")
        with zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes())) as archive:
            (result,) = json.loads(archive.read("results.json"))
            assert "1-shot-5/animal-1-heatmap.jpg" in archive.namelist()
        assert result["animals"][0]["candidates"][0]["individual"] == "Practice Cleo"

        press(page, "This is Practice Cleo")
        see(page, "This photo is in the catalog as Practice Cleo")
        drop(page, [similar])
        see(page, "Right: shot-5.jpg")

    with server(tmp_path / "home") as url:
        page.goto(f"{url}/catalog")
        press(page, "Practice Cleo")
        see(page, "shot-5.jpg")
        page.get_by_role("link", name="Identify").click()
        see(page, "Drop one photo or many")
        page.get_by_text("Already cropped").click()
        drop(page, [similar])
        see(page, "Right: shot-5.jpg")


def test_a_bad_file_a_drawn_box_a_batch_and_compare(page, tmp_path):
    blank = jpeg_file("blank.jpg", np.full((400, 600, 3), 128, np.uint8))
    with server(tmp_path) as url:
        page.goto(url)
        see(page, "This catalog is empty")
        drop(page, [{"name": "*notes*.jpg", "mimeType": "image/jpeg", "buffer": b"not a photo"}, blank, zebra(0, 0)])
        see(page, "*notes*.jpg: this is not a JPEG")
        see(page, "No animal was found")
        picture = page.get_by_alt_text("Drag a box around the animal")
        picture.drag_to(picture, source_position={"x": 60, "y": 50}, target_position={"x": 400, "y": 300})
        press(page, "Use this box")
        see(page, "Your decision")
        press(page, "New individual")
        page.get_by_role("textbox", name="Name").fill(AWKWARD_NAME)
        press(page, "Add to the catalog")
        see(page, "2 of 2")
        see(page, f"This is {AWKWARD_NAME}")  # the next photo already knows the newcomer, and its name stays text

        open_page(page, "compare")
        see(page, "Second photo")
        page.get_by_text("Already cropped").click()
        drop(page, [zebra(1, 0)])
        see(page, "Pattern")
        drop(page, [zebra(1, 1)], uploader=-1)
        see(page, "They agree on")
        page.get_by_text("Matched patches", exact=True).click()
        expect(page.get_by_role("img", name="Matched patches")).to_be_visible()
