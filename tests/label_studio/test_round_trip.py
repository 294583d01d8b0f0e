"""The whole way on the real server, with an annotator in Chromium."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from annotations.label_studio.sync import TOP, Report
from reid_core.geometry import Box, resize
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import open_photo
from reid_core.practice.herd import NAMES
from tests.label_studio.real_studio import PASSWORD, wait_until
from tests.label_studio.stand_in import ANNOTATOR

PATIENCE = 60_000  # milliseconds
FRAME = Box(0, 0, 2000, 1125)


@pytest.fixture
def page(chromium_path, real_server, annotators):
    """Logged in as an annotator. It may ask nothing of any other server."""
    url, outside = real_server.start(), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path)
        page = browser.new_page(viewport={"width": 1500, "height": 1200}, base_url=url)
        page.set_default_timeout(PATIENCE)
        page.route(
            lambda address: address.startswith("http") and not address.startswith(url),
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        page.goto("/user/login/")
        page.fill("#email", ANNOTATOR)
        page.fill("#password", PASSWORD)
        page.press("#password", "Enter")
        page.wait_for_url(lambda address: "login" not in address)
        yield page
        browser.close()
    assert outside == []


def open_task(page, studio, task, regions):
    """Gives the way from the photo's pixels to the screen's."""
    page.goto(f"/projects/{studio.project_id}/data")  # a link to the task itself may lose a race for its prediction
    page.locator(".lsf-table-row", has=page.locator(f"img[src*='{task.data['image']}']")).click()
    expect(page.locator(".lsf-outliner-item")).to_have_count(regions, timeout=PATIENCE)
    canvas = page.locator(".konvajs-content").first
    canvas.wait_for()
    box = None
    while box != (box := canvas.bounding_box()):  # the masks are drawn, and the photo fitted, after they are listed
        page.wait_for_timeout(1500)
    return lambda x, y: (box["x"] + x / FRAME.width * box["width"], box["y"] + y / FRAME.height * box["height"])


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=8)
    page.mouse.up()


def submit(page):
    with page.expect_response(lambda r: "/annotations" in r.url and r.request.method == "POST") as response:
        page.get_by_role("button", name="Submit").first.click()
    assert response.value.ok


def test_a_brush_stroke_and_a_new_name_reach_the_gallery(herd_catalog, rotated_frame, add_photo, connect, page):
    catalog, (photo, masks) = herd_catalog, rotated_frame
    misnamed, neighbour = add_photo(catalog, photo, masks, [NAMES[3], NAMES[1]])
    crop = photo.pixels()[(misnamed.box.grown(0.04) & FRAME).slices]
    query = open_photo(to_jpeg(crop), "query.jpg")
    assert catalog.identify(query, crops=True).animals[0].candidates[0].individual == NAMES[3]

    studio = connect(catalog)
    assert studio.sync(TOP).sent == 9
    task = studio.task(misnamed.photo_id)
    sent = Image.open(io.BytesIO(studio.owner.get(task.data["image"]).content))
    assert (sent.size, dict(sent.getexif())) == ((1600, 900), {})
    assert np.abs(np.asarray(sent, float) - resize(photo.pixels(), sent.size)).mean() < 4

    on_screen = open_task(page, studio, task, regions=2)
    expect(page.get_by_role("heading", name=photo.name)).to_be_visible()
    expect(page.get_by_text(f"Animal 1 from the left ({NAMES[3]}) looks most like: 1. {NAMES[0]}")).to_be_visible()
    page.locator(".lsf-outliner-item").first.click()
    expect(page.get_by_text(NAMES[3], exact=True).first).to_be_visible()
    x, y = misnamed.box.x + misnamed.box.width // 2, misnamed.box.y - 30
    page.get_by_label("brush-tool").first.click()
    drag(page, on_screen(x, y + 150), on_screen(x, y))
    submit(page)

    (annotation,) = studio.task(misnamed.photo_id).annotations
    for result in annotation.results:
        if result["id"] == f"animal-{misnamed.id}" and result["from_name"] == "individual":
            result["value"]["text"] = [NAMES[0]]
    assert "edition" in [result["from_name"] for result in annotation.results]
    studio.update(annotation.id, annotation.results, ANNOTATOR)
    assert studio.sync(TOP).received == 1

    corrected = catalog.animal(misnamed.id)
    painted = catalog.store.region(corrected).within(FRAME)
    assert painted[y, x] and not masks[0][y, x]
    assert np.array_equal(painted[:, : x - 60], masks[0][:, : x - 60])
    assert np.array_equal(painted[:, x + 60 :], masks[0][:, x + 60 :])
    assert (corrected.individual, corrected.side, catalog.history()[0].author) == (NAMES[0], "left", ANNOTATOR)
    assert catalog.animal(neighbour.id) == neighbour
    best = catalog.identify(query, crops=True).animals[0].candidates[0]
    assert (best.individual, best.animal.key) == (NAMES[0], corrected.key)
    assert catalog.check() == []
    assert studio.sync(TOP) == Report()

    catalog.correct().rename(NAMES[0], "Amber II")
    studio.sync(TOP)
    assert "1. Amber II" in studio.task(misnamed.photo_id).data["candidates"]
    assert not any(NAMES[0] in studio.server.task(each.id).data["candidates"] for each in studio.listed())


def test_the_smart_tool_adds_a_missed_animal(catalog, rotated_frame, connect, page):
    amber, basil = catalog.animals()[:2]
    catalog.correct().delete_animal(basil)
    catalog.correct().delete_photo(catalog.animals()[-1].photo_id)
    studio = connect(catalog)
    studio.connection.start()
    wait_until(lambda: studio.owner.get("/api/ml/", params={"project": studio.project_id}).json())

    on_screen = open_task(page, studio, studio.task(amber.photo_id), regions=1)
    page.get_by_text("Auto-Annotation").click()
    page.get_by_text("Auto-Accept Suggestions").click()
    page.locator(".lsf-tool_smart").first.click()  # clicks
    page.locator(".lsf-tool_smart").first.click()  # boxes
    page.get_by_text("Box an animal").click()
    with page.expect_response(lambda response: "interactive-annotating" in response.url):
        drag(page, on_screen(basil.box.x, basil.box.y), on_screen(basil.box.right, basil.box.bottom))
    expect(page.locator(".lsf-outliner-item", has_text="Animal").filter(has_not_text="Box")).to_have_count(2)
    page.locator(".lsf-outliner-item").last.click()
    page.locator("[name=individual]").fill(NAMES[0].lower())
    page.locator("input[name=right]").check()
    submit(page)

    wait_until(lambda: catalog.counts().animals == 2)
    found, truth = catalog.store.region(catalog.animals()[1]).within(FRAME), rotated_frame[1][1]
    assert (found & truth).sum() / (found | truth).sum() > 0.75
    assert (catalog.animals()[1].individual, catalog.animals()[1].side) == (NAMES[0], "right")
    assert catalog.animal(amber.id) == amber
