"""Ten people log in to a team's server, each in a Chromium tab, and empty nyala's review queue together.

python benchmarks/reviewers.py [FOLDER]

FOLDER is as for review.py, which makes it. The browser shares the server's cores, so the times are on the slow side.
"""

import json
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Page, sync_playwright
from review import imported

from annotations.formats.catalog_zip import copy_catalog
from reid_core import Catalog
from resight.server.accounts import Accounts

sys.path.append(str(Path(__file__).parents[1]))
from tests.team.conftest import PASSWORD, log_in
from tests.workbench.test_browser import server

NAMES = [f"Reviewer {number}" for number in range(1, 11)]
KEYS, PAUSE, LONGEST = "dds", 3, 600  # each one's keys in turn, seconds between them, and seconds in all
STATE = """root => [root.getAttribute("aria-busy") === "false" && root.dataset.pending === "0" && root.dataset.pair,
    root.querySelector("[role=status]").textContent]"""


def review(pages: dict[str, Page], catalog: Catalog, process: psutil.Process) -> dict[str, object]:
    pressed, due, began = Counter[str](), dict.fromkeys(pages, 0.0), time.monotonic()
    cpu_before = sum(process.cpu_times()[:2])
    waiting, waits, notices, memory = {}, [], Counter[str](), []
    while (left := catalog.counts().animals - catalog.counts().named) or waiting:
        if time.monotonic() - began > LONGEST:
            break
        memory.append(process.memory_info().rss / 1e9)
        for name, page in pages.items():
            pair, notice = page.locator(".viewer").evaluate(STATE)
            if name in waiting and page.locator('.viewer[data-pending="0"]').count():
                waits.append(time.monotonic() - waiting.pop(name))
                notices[notice.split(" ")[0]] += 1
            if pair and name not in waiting and time.monotonic() > due[name]:
                page.keyboard.press(KEYS[pressed[name] % len(KEYS)] if pair.split(" ")[-1].isdecimal() else "n")
                pressed[name], due[name], waiting[name] = pressed[name] + 1, time.monotonic() + PAUSE, time.monotonic()
        time.sleep(0.5)
    recorded = Counter(each.author for each in catalog.history(limit=10**6) if each.author in pages)
    return {
        "seconds": round(time.monotonic() - began),
        "server_cpu_seconds": round(sum(process.cpu_times()[:2]) - cpu_before),
        "left": left,
        "pressed": pressed.total(),
        "recorded": recorded.total(),
        "each_under_its_own_name": pressed == recorded,
        "notices": notices,
        "errors": sum(page.get_by_test_id("stException").count() for page in pages.values()),
        "seconds_until_saved": {"median": round(median(waits), 2), "slowest": round(max(waits), 2)},
        "gb_in_each_quarter": [round(max(memory[at * len(memory) // 4 :][: len(memory) // 4]), 2) for at in range(4)],
        "check": catalog.check(),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        home, root = Path(scratch, "home"), Path(scratch, "root")
        copy_catalog(imported(Path(sys.argv[1]) if sys.argv[1:] else Path(scratch, "imported")), root / "nyala")
        for name in NAMES:
            Accounts(home).set_password(name, PASSWORD)
        with server(home, {"root": root}) as url, sync_playwright() as playwright:
            serving = next(each for each in psutil.Process().children() if "resight.server" in " ".join(each.cmdline()))
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            tabs = {name: browser.new_page(viewport={"width": 900, "height": 600}) for name in NAMES}
            for name, tab in tabs.items():
                tab.set_default_timeout(120_000)
                log_in(tab, url, name)
            for tab in tabs.values():
                tab.get_by_role("link", name="Review").click()
            print(json.dumps(review(tabs, Catalog(root / "nyala"), serving)))
