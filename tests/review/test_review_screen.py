import time

from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from resight.workbench.scripts import page_script
from resight.workbench.state import library
from resight.workbench.state.reviewing import reviewing
from tests.workbench.test_browser import server


def test_a_sheet_is_accepted_but_for_what_is_unticked(season, calibrate):
    calibrate()
    shared = reviewing(library.opened(season.folder))
    while shared.progress:
        time.sleep(0.05)
    app = AppTest.from_file(str(page_script("review")), default_timeout=60)
    app.session_state["folder"], app.session_state["review-view"] = str(season.folder), "Confident matches"
    app.run()
    assert len(app.checkbox) == 2
    next(box for box in app.checkbox if "1 photo" in box.label).uncheck()
    app.button[0].click().run()
    assert [each.file for each in season.animals()[8:] if each.individual] == ["burst-1.jpg", "burst-2.jpg"]
    assert (len(app.checkbox), len(app.exception), len(shared.queue.waiting())) == (0, 0, 4)


def test_quick_keys_each_reach_the_pair_that_was_on_show(season, page):
    with server(season.folder.parent) as url:
        page.goto(f"{url}/review")
        viewer = page.locator('.viewer[aria-busy="false"][data-pending="0"]')
        title = viewer.locator(".title").last
        expect(title).to_contain_text("candidate 1")
        first, name = viewer.get_attribute("data-pair"), title.inner_text().split(" · ")[0]
        viewer.evaluate("root => (window.loaded = root.viewer)")
        page.wait_for_function("loaded.data.pairs.length > 6 && [...loaded.images.keys()].every(u => loaded.loaded(u))")
        page.keyboard.type("3dus")
        expect(viewer.get_by_role("status")).to_contain_text("Confirmed")
        said = [each.summary.split(" in ")[0] for each in season.history(limit=4)][::-1]
        assert [each.split()[0] for each in said] == ["Set", "Ruled", "Was", "Confirmed"]
        assert said[1] == f"Ruled out {name}"
        assert len({each.split()[-1] for each in said[1:]}) == 3
        page.keyboard.type("zzz")
        expect(viewer).to_have_attribute("data-pair", first)
        assert season.counts().named == 8
        drawn = "loaded.sections.map(side => side.children[1].toDataURL())"
        for key in "+eh":  # each changes both pictures
            before = page.evaluate(drawn)
            page.keyboard.press(key)
            page.wait_for_function(f"old => {drawn}.every((now, at) => now !== old[at])", arg=before, polling=300)
