"""Real zebras to try Resight on: StripeSpotter's, as the RAPID project publishes them."""

import hashlib
import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPException
from pathlib import Path
from urllib.request import Request, urlopen

from reid_core.catalog.api import Catalog
from reid_core.catalog.importing import ImportReport
from reid_core.errors import ResightError
from reid_core.files import write_whole
from reid_core.media.photo import read_photo
from reid_core.progress import Progress, silent
from reid_core.sources import Entry
from resight.workbench.state.team import catalogs_folder

GITHUB_API = "https://api.github.com"
REPOSITORY = "robot-perception-group/RAPID-animal-reidentification"
COMMIT = "b9de39fc4ea2b0bb151b251a9e58330881b99619"
KNOWN, QUERIES = "example_database", "example_query"
CREDIT_FILE = "CREDIT.txt"
CREDIT = (
    "Zebra photos: StripeSpotter (Lahiri, Tantipathananandh, Warungu, Rubenstein and Berger-Wolf, 2011), "
    "CC BY-SA 3.0, https://creativecommons.org/licenses/by-sa/3.0/, "
    f"as cropped in https://github.com/{REPOSITORY}"
)
TIMEOUT_SECONDS, AT_ONCE = 20, 4
_FILE_NAME = re.compile(r"([A-Za-z0-9]+)_([a-z]+)_[\w-]+\.(?i:jpe?g|png)")  # individual, side, frame


class Unreachable(ResightError):
    """The photos could not be downloaded."""


def photos_folder() -> Path:
    return catalogs_folder() / "Sample photos (StripeSpotter)"


def catalog_folder() -> Path:
    return catalogs_folder() / "Sample zebras (StripeSpotter)"


def is_downloaded(folder: Path) -> bool:
    return (folder / CREDIT_FILE).is_file()  # it is written last


def download_sample(folder: Path, base_url: str | None = None, progress: Progress = silent) -> None:
    """Goes on where an earlier try stopped. `base_url` stands in for GitHub's API."""
    if is_downloaded(folder):
        return
    base_url = (base_url or os.environ.get("RESIGHT_SAMPLE_URL") or GITHUB_API).rstrip("/")
    stage = "Downloading the sample zebras"
    progress(stage, 0, 1)
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        files = [(folder / part, each) for part in (KNOWN, QUERIES) for each in _listing(base_url, part)]
        for done, _ in enumerate(pool.map(lambda file: _fetch(*file), files), 1):
            progress(stage, done, len(files))
    except (OSError, HTTPException, ValueError, KeyError, TypeError) as error:
        raise Unreachable(f"The sample zebras could not be downloaded; is this computer offline? ({error})") from error
    finally:
        pool.shutdown(cancel_futures=True)
    write_whole(folder / CREDIT_FILE, f"{CREDIT}\n".encode())


def sample_entries(folder: Path, part: str) -> list[Entry]:
    return [
        Entry(path.name, partial(read_photo, path), found[1], side=found[2], extra={"credit": CREDIT})
        for path in sorted((folder / part).iterdir())
        if (found := _FILE_NAME.fullmatch(path.name))
    ]


def import_sample(catalog: Catalog, folder: Path, author: str | None, progress: Progress = silent) -> ImportReport:
    """The known zebras. The others are left for the user to identify."""
    write_whole(catalog.folder / CREDIT_FILE, f"{CREDIT}\n".encode())
    return catalog.import_photos(sample_entries(folder, KNOWN), True, author, progress, "the sample zebras")


def _listing(base_url: str, part: str) -> list[dict[str, str]]:
    listed = json.loads(_get(f"{base_url}/repos/{REPOSITORY}/contents/data/demo/{part}?ref={COMMIT}"))
    if photos := [each for each in listed if _FILE_NAME.fullmatch(each["name"])]:
        return photos
    raise ValueError(f"{part} lists no photos")


def _fetch(folder: Path, listed: dict[str, str]) -> None:
    path = folder / listed["name"]
    if path.is_file() and _git_hash(path.read_bytes()) == listed["sha"]:
        return
    if _git_hash(data := _get(listed["download_url"])) != listed["sha"]:
        raise ValueError(f"{path.name} arrived damaged")
    write_whole(path, data)


def _get(url: str) -> bytes:
    if not url.startswith(("https://", "http://")):
        raise ValueError(f"{url} is not a web address")
    with urlopen(Request(url, headers={"User-Agent": "Resight"}), timeout=TIMEOUT_SECONDS) as response:
        return bytes(response.read())


def _git_hash(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()
