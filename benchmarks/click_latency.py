"""Seconds from a click in the browser until the new mask is drawn, on a small photo and on one of 24 megapixels.

python benchmarks/click_latency.py
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from reid_core import Catalog, Settings
from reid_core.geometry import resize
from reid_core.media.encode import to_jpeg
from reid_core.practice.herd import draw_photo

SIZES = {"1_megapixel": (1200, 800), "24_megapixels": (6000, 4000)}
TARGET = 0.3
SPOTS = [(x / 10, y / 10) for x in (3, 4, 5, 6, 7) for y in (3, 5, 7)]  # fractions of the canvas
SETTLING_MS = 10_000  # for the server to finish loading its other models

# Times each click until the frame after the one that drew its answer.
STOPWATCH = """editor => {
  window.seconds = [];
  editor.addEventListener("pointerup", (event) => {
    const steps = String(Number(editor.dataset.steps) + 1);
    const stop = () => seconds.push((performance.now() - event.timeStamp) / 1000);
    const look = () => requestAnimationFrame(editor.dataset.steps === steps ? stop : look);
    look();
  });
}"""


def make_catalog(home: Path, size: tuple[int, int]) -> None:
    (home / "photos").mkdir()
    (home / "photos" / "zebra.jpg").write_bytes(to_jpeg(resize(draw_photo(0, 0)[0], size)))
    Catalog(home / "catalog", Settings()).import_photos(home / "photos", crops=True)


@contextmanager
def server(home: Path) -> Iterator[str]:
    command = [sys.executable, "-c", "from resight.server import serve; serve(None, 0, open_browser=False)"]
    environment = os.environ | {"RESIGHT_HOME": str(home)}
    process = subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)
    try:
        yield next(found[0] for line in process.stderr if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
    finally:
        process.terminate()
        process.communicate()


def time_clicks(page: Page, url: str) -> list[float]:
    """Each spot gets a left and a right click, so one of the two always asks the model; the slower one counts."""
    page.goto(f"{url}/annotate")
    editor = page.locator('.editor[aria-busy="false"]')
    editor.wait_for(timeout=300_000)
    page.wait_for_timeout(SETTLING_MS)
    editor.evaluate(STOPWATCH)
    box = editor.locator("canvas").bounding_box()
    for at, (x, y) in enumerate(SPOTS):
        for count, button in enumerate(("left", "right"), 2 * at + 1):
            page.mouse.click(box["x"] + x * box["width"], box["y"] + y * box["height"], button=button)
            page.wait_for_function("count => seconds.length >= count", arg=count, polling=200)
    seconds = page.evaluate("seconds")
    return [max(pair) for pair in zip(seconds[::2], seconds[1::2], strict=True)]


if __name__ == "__main__":
    for name, size in SIZES.items():
        with tempfile.TemporaryDirectory() as folder:
            make_catalog(Path(folder), size)
            with server(Path(folder)) as url, sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                seconds = time_clicks(browser.new_page(viewport={"width": 1400, "height": 900}), url)
        result = {"median": round(median(seconds), 3), "slowest": round(max(seconds), 3)}
        print(json.dumps({"photo": name, "clicks": len(seconds), **result, "target": TARGET}), flush=True)
