"""Times identifying through the Python API, HTTP, the browser and the command line, with the same photos.

python benchmarks/interfaces.py [CATALOG]

CATALOG holds nyala's gallery rows, to save importing them. The photos are from other sets. Only the command is cold.
"""

import json
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import httpx
from identification import resight
from PIL import Image
from playwright.sync_api import Page, sync_playwright
from sets import PHOTOS

from annotations.formats.catalog_zip import copy_catalog
from reid_core import Catalog
from reid_core.sources import photos_under, read_source

sys.path.append(str(Path(__file__).parents[1]))
from tests.workbench.test_browser import server, settle

RUNS, BATCH = 3, 20  # after one to warm up


def inputs(scratch: Path) -> dict[str, tuple[bool, list[Path]]]:
    """Whether they are crops, and a photo for each run."""
    large = [scratch / f"large-{at}.jpg" for at in range(RUNS + 1)]
    for source, path in zip(photos_under(PHOTOS / "frames-savanna"), large, strict=False):
        Image.open(source).convert("RGB").resize((6000, 4000)).save(path, quality=92)
    return {"a crop": (True, photos_under(PHOTOS / "cattle")[: RUNS + 1]), "a 24-megapixel frame": (False, large)}


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return round(time.perf_counter() - began, 2)


def warm(work: Callable[[Path, bool], object], crops: bool, photos: list[Path]) -> float:
    return median([seconds(work, photo, crops) for photo in photos][1:])


def in_browser(page: Page, url: str, crops: bool, photos: list[Path]) -> float:
    def drop(photo: Path) -> None:
        page.locator("input[type=file]").first.set_input_files(photo)
        page.get_by_role("img", name="Heatmap").wait_for()

    times = []
    for photo in photos:
        page.goto(url)
        page.get_by_text("Already cropped").click(trial=not crops)
        settle(page)
        times.append(seconds(drop, photo))
    return median(times[1:])


def main(source: Path, scratch: Path) -> None:
    copy_catalog(Catalog(source), folder := scratch / "home" / "catalog")
    catalog, batch = Catalog(folder), photos_under(PHOTOS / "zebra")[:BATCH]
    with (
        server(folder.parent) as url,
        sync_playwright() as playwright,
        httpx.Client(trust_env=False, timeout=600) as client,
    ):
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(120_000)

        def post(photos: Path | list[Path], crops: bool) -> None:
            files = [("photos", each.read_bytes()) for each in (photos if isinstance(photos, list) else [photos])]
            client.post(f"{url}/api/identify", params={"crops": crops}, files=files).raise_for_status()

        for name, (crops, photos) in inputs(scratch).items():
            times = {"http": warm(post, crops, photos), "python": warm(catalog.identify, crops, photos)}
            # Other bytes, so that the server has nothing of them at hand.
            others = [scratch / f"other-{each.name}" for each in photos]
            for photo, other in zip(photos, others, strict=True):
                other.write_bytes(photo.read_bytes() + b"\0")
            times["browser, to the heatmap"] = in_browser(page, url, crops, others)
            times["command"] = round(resight("identify", photos[0], "--catalog", folder, *["--crops"][:crops])[1], 2)
            print(json.dumps({name: times}), flush=True)
        entries = [read_source(each)[0] for each in batch]
        times = {"http": seconds(post, batch, True), "python": seconds(list, catalog.identify_all(entries, True))}
        times["command"] = round(resight("identify", *batch, "--catalog", folder, "--crops")[1], 2)
        print(json.dumps({f"{BATCH} crops": times}))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        nyala = Path(sys.argv[1]) if sys.argv[1:] else Path(temporary, "nyala")
        if not Catalog.exists(nyala):
            resight("import", PHOTOS / "nyala" / "labels.csv", "--catalog", nyala, "--crops")
        main(nyala, Path(temporary))
