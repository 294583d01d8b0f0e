"""From a crop to a decision, with a corrected trace, in Chromium."""

import numpy as np
from playwright.sync_api import expect

from reid_core.catalog import upkeep
from tests.fins.drawn import draw_fin
from tests.workbench.test_browser import drop, jpeg_file, open_page, press, see, server, settle


def test_a_fin_is_found_retraced_and_confirmed(page, fin_catalog, tmp_path):
    catalog, _ = fin_catalog(3, side=320)
    upkeep.refresh(catalog.store)
    rgb, _, edge = draw_fin(1, 1, mirrored=True)
    with server(tmp_path / "home") as url:
        page.goto(url)
        see(page, "Drop one photo or many")
        page.get_by_text("Already cropped").click()
        drop(page, [jpeg_file("fin.jpg", rgb)])
        see(page, "1. Fin 1")
        see(page, "trailing edge")

        press(page, "Fix the trace")
        see(page, "double-click it to remove it")
        stage = page.get_by_alt_text("The fin and its trace").bounding_box()
        on_screen = (edge / len(rgb) * stage["width"] + (stage["x"], stage["y"])).tolist()
        page.get_by_role("button", name="Base").hover()
        page.mouse.down()
        page.mouse.move(*on_screen[520], steps=3)
        page.mouse.up()
        for at in (200, 350):
            page.mouse.click(*on_screen[at])
        page.get_by_role("button", name="Waypoint").first.dblclick()
        expect(page.get_by_role("button", name="Waypoint")).to_have_count(1)
        settle(page)
        press(page, "Use this trace")
        see(page, "1. Fin 1")

        page.get_by_text("Cluster view").click()
        see(page, "Your fin")
        page.get_by_text("Top 3 side by side").click()
        expect(page.locator(".st-key-tiles-fin-pairs img")).to_have_count(3)
        page.locator(".st-key-fin-2 button").click()
        expect(page.get_by_role("button", name="This is Fin 1")).to_have_count(0)
        page.locator(".st-key-fin-1 button").click()
        press(page, "This is Fin 1")
        see(page, "Saved fin.jpg as Fin 1")

        open_page(page, "annotate")
        see(page, "Accept and next")
        press(page, "Fix the trace")
        page.get_by_role("button", name="Base").press("ArrowUp")
        press(page, "Use this trace")
        see(page, "Saved. The new pattern")

    assert catalog.history()[0].summary.startswith("Corrected a trace")
    added = catalog.animals()[-1]
    pins = catalog.store.region(added).trace.pins
    assert added.individual == "Fin 1"
    assert np.abs(pins[1:] - edge[[350, 520]]).max() < 2
