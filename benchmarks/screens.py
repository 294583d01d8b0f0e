"""Times every screen and tab on a catalog of 50,000 animals, in Chromium against the real server.

python benchmarks/screens.py [--pictures DIR]

A time runs from the click until the script has finished and the page is painted. The first visit also makes thumbnails
and fetches the page's scripts. The second follows a change to the record, so that nothing remembered helps it.
"""

import shutil
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path

import psutil
from large_catalog import large_catalog
from playwright.sync_api import Locator, Page, sync_playwright

from reid_core import Catalog
from resight.workbench.shell import PAGES

sys.path.append(str(Path(__file__).parents[1]))
from tests.workbench.test_browser import link_to, server, settle

TARGET, PATIENCE = 1.0, 300
# A run that another follows at once, as after a redirect, has not finished.
STOPWATCH = """() => {
    window.lap = new Promise(done => document.addEventListener("click", () => {
        const start = performance.now(), app = document.querySelector("[data-testid=stApp]");
        let timer;
        const watch = new MutationObserver(() => {
            clearTimeout(timer);
            if (app.dataset.testScriptState === "notRunning") requestAnimationFrame(() => {
                const seconds = (performance.now() - start) / 1000;
                timer = setTimeout(() => { watch.disconnect(); done(seconds); }, 300);
            });
        });
        watch.observe(app, {attributeFilter: ["data-test-script-state"]});
    }, {once: true, capture: true}));
}"""


def stops(page: Page) -> Iterator[tuple[str, Locator]]:
    """What to click, in turn. The tour begins and ends on the first page."""
    first, *others = PAGES
    for name in (*others, first):
        yield name, link_to(page, name)
        tabs = page.get_by_role("tab").all_inner_texts()
        for tab in tabs[1:]:
            yield f"{name}: {tab}", page.get_by_role("tab", name=tab, exact=True)
        if name == "catalog":
            yield f"{name}: {tabs[0]}", page.get_by_role("tab", name=tabs[0], exact=True)
            yield f"{name}: an individual", page.get_by_role("button", name="Z0001")
            yield f"{name}: its sightings", page.get_by_role("tab", name="Sightings")
            yield f"{name}: all individuals", page.get_by_role("button", name="All individuals")


def tour(page: Page, process: psutil.Process, pictures: Path | None) -> dict[str, tuple[float, float]]:
    """Seconds on the clock, and of the server's CPU."""
    times = {}
    for title, target in stops(page):
        page.evaluate(STOPWATCH)
        before = sum(process.cpu_times()[:2])
        target.click()
        times[title] = page.evaluate("window.lap"), sum(process.cpu_times()[:2]) - before
        assert not page.get_by_test_id("stException").count(), f"{title} failed"
        if pictures:
            settle(page)
            page.screenshot(path=pictures / f"{title.replace(': ', '-')}.png")
    return times


def wait_until_idle(process: psutil.Process) -> None:
    deadline = time.monotonic() + PATIENCE
    while process.cpu_percent(3) > 4 and time.monotonic() < deadline:
        pass


def measure(catalog: Catalog, pictures: Path | None) -> None:
    start = time.monotonic()
    with server(catalog.folder.parent) as url, sync_playwright() as playwright:
        process = next(each for each in psutil.Process().children() if "resight.server" in " ".join(each.cmdline()))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("google-chrome"))
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(url)
        page.get_by_role("heading", name="Identify").wait_for()
        print(f"From the start to the first screen: {time.monotonic() - start:.1f} s")
        wait_until_idle(process)
        seconds, cpu = time.monotonic() - start, sum(process.cpu_times()[:2])
        print(f"Until the models and the gallery are loaded: {seconds:.0f} s ({cpu:.0f} CPU s)", flush=True)
        first = tour(page, process, pictures)
        catalog.correct("benchmark").set_sex("Z0002", "female")
        wait_until_idle(process)
        page.reload()  # forgets which tabs were open
        settle(page)
        second = tour(page, process, None)
    print(f"{'Seconds (server CPU); target ' + str(TARGET):36}  First visit    Second visit")
    for title, times in first.items():
        cells = "  ".join("{:5.2f} ({:5.2f})".format(*each) for each in (times, second[title]))
        print(f"{title:36}  {cells}{'  over' if max(times[0], second[title][0]) > TARGET else ''}")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path, help="a folder for a screenshot of each")
    with tempfile.TemporaryDirectory() as home:
        measure(large_catalog(Path(home, "Large")), parser.parse_args().pictures)
