"""The Teach screen, in Chromium."""

from playwright.sync_api import expect

from tests.teaching.sea import FRAME, add_frame, marked_catalog, sea_frame
from tests.workbench.test_browser import press, see, server, settle


def test_drawing_teaching_and_searching(page, tmp_path):
    catalog = marked_catalog(tmp_path / "dolphins", 2)
    drawn, waiting = sea_frame(2), sea_frame(100)
    add_frame(catalog, drawn)
    add_frame(catalog, waiting, name="Nick")
    with server(tmp_path) as url:
        page.goto(f"{url}/teach")
        see(page, "2 photos marked")
        expect(page.get_by_role("button", name="Teach")).to_be_disabled()
        for number in (2, 3):
            press(page, "Next page")
            see(page, f"{number} of 4")
        shown, box = page.get_by_alt_text("Drag a box").bounding_box(), drawn.boxes[0]
        zoom = shown["width"] / FRAME.width
        page.mouse.move(shown["x"] + zoom * box.x, shown["y"] + zoom * box.y)
        page.mouse.down()
        page.mouse.move(shown["x"] + zoom * box.right, shown["y"] + zoom * box.bottom)
        page.mouse.up()
        see(page, "3 photos marked")
        press(page, "Teach")
        see(page, "The finder is taught")
        press(page, "Next page")
        see(page, "Add the pink box")
        press(page, "Search them")
        see(page, "Keep 1 (Nick)")
        press(page, "Keep 1")
        see(page, "4 photos marked")
        press(page, "Remove 1")
        see(page, "3 photos marked")
        settle(page)
    assert catalog.animals()[2].box.iou(box) > 0.9
    assert catalog.history(limit=1)[0].summary == "Deleted an animal in frame-3.jpg"
