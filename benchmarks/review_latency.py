"""Seconds from a key press on the Review screen until the next pair is drawn, in Chromium.

python benchmarks/review_latency.py [FOLDER]

FOLDER is as for review.py, which makes it. The keys come at a brisk reviewer's pace.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from click_latency import SETTLING_MS, server
from playwright.sync_api import Page, sync_playwright
from review import imported

from annotations.formats.catalog_zip import copy_catalog

KEYS = "sdsddsuscsxsnszsdds" * 2
PACE_MS, TARGET = 1000, 0.3

# Times each press until the frame after the one that drew another pair.
STOPWATCH = """() => {
  Object.assign(window, { seconds: [], preloaded: 0 });
  window.addEventListener("keydown", (event) => {
    const before = viewer.dataset.pair;
    const stop = () => seconds.push((performance.now() - event.timeStamp) / 1000);
    const moved = () => viewer.dataset.pair && viewer.dataset.pair !== before;
    const look = () => requestAnimationFrame(moved() ? stop : look);
    requestAnimationFrame(() => (moved() ? (preloaded++, requestAnimationFrame(stop)) : look()));
  }, true);
}"""


def time_keys(page: Page, url: str) -> tuple[list[float], int]:
    """With how many of the next pairs were there by the very next frame."""
    page.add_init_script(f"({STOPWATCH})()")  # before the viewer listens
    page.goto(f"{url}/review")
    viewer = page.locator('.viewer[aria-busy="false"]')
    viewer.wait_for(timeout=300_000)
    viewer.evaluate("root => (window.viewer = root)")
    page.wait_for_timeout(SETTLING_MS)
    for count, key in enumerate(KEYS, 1):
        page.keyboard.press(key)
        page.wait_for_function("count => seconds.length >= count", arg=count, polling=200)
        page.wait_for_timeout(PACE_MS)
    return page.evaluate("seconds"), page.evaluate("preloaded")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        copy_catalog(imported(Path(sys.argv[1]) if sys.argv[1:] else Path(scratch, "imported")), home / "catalog")
        with server(home) as url, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            seconds, preloaded = time_keys(browser.new_page(viewport={"width": 1400, "height": 900}), url)
    result = {"median": round(median(seconds), 3), "slowest": round(max(seconds), 3)}
    print(json.dumps({"presses": len(seconds), "preloaded": preloaded, **result, "target": TARGET}))
