from playwright.sync_api import expect

from resight.workbench.shell import PAGES
from tests.workbench.test_browser import open_page, press, see, server, settle

MARKUP = '<img src=x onerror="window.ran=1" id=planted> ![](x.png) [a](planted) *b* :red[c] $1$ {{d}}'
PLANTED = "#planted, img[src$='x.png'], img[src='x'], a[href$=planted], .katex"


def test_markup_in_names_stays_text_on_every_screen(herd_catalog, page):
    fix = herd_catalog.correct(MARKUP)
    fix.rename(herd_catalog.individuals()[0].name, MARKUP)
    for animal in herd_catalog.animals():
        labels = dict.fromkeys(("species", "place", "notes", "encounter"), MARKUP)
        fix.set_labels(animal, date="2024-03-01", side="left", **labels)
    fix.set_labels(herd_catalog.animals()[1], individual=None, encounter=None)
    herd_catalog.record.rows("UPDATE photos SET file = ? || id", MARKUP)

    def look(where):
        settle(page)
        assert (page.locator(PLANTED).count(), page.get_by_test_id("stException").count()) == (0, 0), where
        assert page.evaluate("window.ran") is None, where

    with server(herd_catalog.folder.parent) as url:
        page.goto(f"{url}/catalog")
        press(page, "onerror")
        see(page, "{{d}}")
        look("an individual")
        page.get_by_role("tab", name="Sightings").click()
        look("its sightings")
        press(page, "All individuals")
        for name in PAGES:
            settle(page)
            open_page(page, name)
            if name == "review":
                expect(page.locator(".viewer .title").last).to_contain_text("onerror")
            look(name)
            for tab in page.get_by_role("tab").all_inner_texts()[1:]:
                page.get_by_role("tab", name=tab, exact=True).click()
                look(f"{name}: {tab}")
