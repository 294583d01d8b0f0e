"""Times each feature on a small and a larger catalog: in a warm Python process, as a command, and in the browser.

python benchmarks/features.py [CATALOG]

CATALOG holds nyala's gallery rows, to save importing them. What is brought in is from other sets.
"""

import io
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from browser_season import season_in_browser
from identification import resight
from sets import PHOTOS

from reid_core import Catalog
from reid_core.sources import photos_under
from resight.cli import main as run_here

NEW_CROPS = 20
CLIP = PHOTOS / "videos" / "gorilla-site.AVI"


def steps(scratch: Path, out: Path) -> dict[str, tuple[object, ...]]:
    """In the order of a season's work, each without its --catalog."""
    return {
        "Import crops": ("import", scratch / "crops", "--crops"),
        "Import frames": ("import", scratch / "frames"),
        "Prepare their review": ("review", "prepare"),
        "List the queue": ("review", "list"),
        "Identify a clip": ("identify", CLIP),
        "Hunt": ("hunt",),
        "Ask for 10 second opinions": ("second-review", "ask", out / "opinions", "--reviewer", "B", "--count", 10),
        "Take the suggested grades": ("review", "grade"),
        "Evaluate": ("evaluate",),
        "Summary": ("summary",),
        "Export a table": ("export", "--format", "xlsx", "--out", out / "animals.xlsx"),
        "Export an ID sheet": ("export", "--format", "id-sheet", "--out", out / "sheet.html"),
        "Export photos and masks": ("export", "--format", "coco", "--out", out / "coco"),
        "Check": ("check",),
        "Back up": ("backup", "--out", out / "backup.zip"),
        "Join a catalog of 72": ("join", scratch / "cattle", "--rest", "different"),
        "Restore": ("restore", out / "backup.zip"),
    }


def as_command(*words: object) -> float:
    return resight(*words)[1]


def in_python(*words: object) -> float:
    began = time.perf_counter()
    with redirect_stdout(io.StringIO()), redirect_stderr(said := io.StringIO()):
        assert run_here([str(word) for word in words]) == 0, said.getvalue()
    return time.perf_counter() - began


def season(run: Callable[..., float], catalog: Path, scratch: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as temporary:
        copy = shutil.copytree(catalog, (out := Path(temporary)) / "catalog")
        return {
            title: run(*words, "--catalog", out / "restored" if words[0] == "restore" else copy)
            for title, words in steps(scratch, out).items()
        }


def main(scratch: Path, nyala: Path) -> None:
    frames = [each for each in photos_under(PHOTOS / "camera-trap") if "truncated" not in each.name]
    brought = {"crops": photos_under(PHOTOS / "chimp-faces")[:NEW_CROPS], "frames": frames}
    for name, photos in brought.items():
        (scratch / name).mkdir()
        for photo in photos:
            shutil.copyfile(photo, scratch / name / photo.name)
    for name, folder in (("zebra", scratch / "zebra"), ("cattle", scratch / "cattle"), ("nyala", nyala)):
        if not Catalog.exists(folder):
            in_python("import", PHOTOS / name / "labels.csv", "--catalog", folder, "--crops")
    Catalog(scratch / "zebra").identify(brought["frames"][0])  # loads the models
    for catalog in (scratch / "zebra", nyala):
        print(f"{Catalog(catalog).counts().animals} animals; seconds in Python, as a command, and in the browser")
        ways = [season(run, catalog, scratch) for run in (in_python, as_command)]
        ways.append(season_in_browser(catalog, scratch, CLIP))
        for title in ways[0] | ways[-1]:
            cells = "".join(f"{way[title]:7.1f}" if title in way else " " * 7 for way in ways)
            print(f"  {title:32}{cells}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), Path(sys.argv[1]) if sys.argv[1:] else Path(folder, "nyala"))
