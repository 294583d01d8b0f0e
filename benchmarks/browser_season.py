"""The steps of features.py in Chromium, each timed from its last click until its result is on the screen."""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

sys.path.append(str(Path(__file__).parents[1]))
from tests.workbench.test_browser import link_to, open_page, press, server, settle

Step = tuple[str, Callable[[], object], Locator]  # its title, the click, and what shows that it is done
PATIENCE = 900_000  # milliseconds


def visit(page: Page, screen: str, tab: str | None = None) -> None:
    open_page(page, screen)
    settle(page)
    if tab:
        page.get_by_role("tab", name=tab, exact=True).click()
        settle(page)


def choose(page: Page, text: str) -> None:
    page.get_by_text(text, exact=True).click()
    settle(page)


def fill(page: Page, label: str, text: object) -> None:
    (field := page.get_by_role("textbox", name=label)).fill(str(text))
    field.blur()
    settle(page)


def steps(page: Page, scratch: Path, clip: Path, home: Path) -> Iterator[Step]:
    click, text, viewer = partial(press, page), page.get_by_text, page.locator('.viewer[aria-busy="false"]')

    def button(name: str) -> Locator:
        return page.get_by_role("button", name=name)

    for name in ("crops", "frames"):
        visit(page, "catalog", "Import")
        choose(page, "A path")
        choose(page, "Already cropped")  # on for the crops, and off again
        fill(page, "Path of a folder", scratch / name)
        count = len(list((scratch / name).iterdir()))
        yield f"Import {name}", partial(click, f"Import {count} photos"), text(f"Imported {count} photos")
    yield "Show the first pair to review", link_to(page, "review").click, viewer
    visit(page, "video")
    yield "Identify a clip", partial(page.locator("input[type=file]").set_input_files, clip), page.locator("video")
    visit(page, "trust")
    yield "Hunt", partial(click, "Start the hunt"), button("Hunt again")
    visit(page, "trust", "Second review")
    fill(page, "Your name", "B")
    yield "Show the first second opinion", partial(click, "Start"), viewer
    visit(page, "evaluate")
    yield "Evaluate", partial(click, "Evaluate this catalog"), text("The worst misses")
    visit(page, "results", "Export")
    for title, name in (("a table", "Excel"), ("an ID sheet", "ID sheet"), ("photos and masks", "COCO")):
        page.get_by_role("combobox", name="Format").fill(name)
        page.get_by_role("option", name=name, exact=True).click()
        settle(page)
        yield f"Export {title}", partial(click, "Prepare the export"), button("Download")
    page.get_by_role("combobox", name="Photo quality").click()
    page.get_by_role("option", name="3 only").click()
    graded = page.get_by_test_id("stApp").filter(has_not_text="Grade them as suggested")
    button("Grade them as suggested").wait_for()
    yield "Take the suggested grades", partial(click, "Grade them as suggested"), graded
    visit(page, "catalog", "Settings")
    yield "Back up", partial(click, "Back up now"), text("Backed up")
    visit(page, "catalog", "Import")
    choose(page, "Another catalog")
    fill(page, "Path of the other catalog", scratch / "cattle")
    text("Both catalogs use").wait_for()
    settle(page)
    if button("Different for").count():
        click("Different for")
        settle(page)
    yield "Join a catalog of 72", partial(click, "Join"), text("Joined cattle")
    click("Catalogs")
    text("Restore a backup").click()
    fill(page, "Path of a backup", next((home / "Backups").iterdir()))
    fill(page, "Name for the restored catalog", "restored")
    yield "Restore", partial(click, "Restore"), page.get_by_role("heading", name="restored")


def season_in_browser(catalog: Path, scratch: Path, clip: Path) -> dict[str, float]:
    times = {}
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(catalog, Path(home, "catalog"))
        with server(home) as url, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1400, "height": 1000})
            page.set_default_timeout(PATIENCE)
            page.goto(url)
            for title, act, done in steps(page, scratch, clip, Path(home)):
                began = time.perf_counter()
                act()
                done.first.wait_for()
                times[title] = time.perf_counter() - began
    return times
