"""Writes the folder that runs the demo as a Hugging Face Space."""

import re
import shutil
from importlib import metadata
from pathlib import Path

from reid_core.errors import ResightError
from reid_core.models.hub import DETECTOR, EMBEDDER, FILES, SEGMENTER
from resight import sample

PACKAGES = ("reid_core", "annotations", "resight")
NOT_NEEDED = ("streamlit", "label-studio-sdk")
MARKER, SAMPLE = ".resight-space", "sample"
_ROOT = Path(__file__).resolve().parents[2]  # the checkout, or site-packages

APP = f'''"""Starts the Resight demo. Written by `resight space`."""

import os
from pathlib import Path

from resight.cli.terminal import progress_display
from resight.demo.alone import serve_demo
from resight.server.ports import HOST, listen

host = "0.0.0.0" if "SPACE_ID" in os.environ else HOST
with listen(int(os.environ.get("GRADIO_SERVER_PORT", 7860)), host) as listener, progress_display() as progress:
    serve_demo(listener, Path(__file__).parent / "{SAMPLE}", progress=progress)
'''

README = """---
title: Resight
emoji: 🦓
colorFrom: green
colorTo: gray
sdk: gradio
sdk_version: {gradio}
python_version: "3.11"
app_file: app.py
license: agpl-3.0
short_description: Which known animal is in this photo, and why?
preload_from_hub:
{models}
---

# Resight demo

Drop a photo of an animal to see its mask, its pattern, a heatmap and the individuals it is most like.
Each visitor's photos are private, and are deleted after the visit.

To run it on your own computer: `pip install -r requirements.txt`, then `python app.py`.
{credit}"""


def write_space(folder: Path, sample_folder: Path) -> None:
    """Into a new or empty folder, or over an earlier Space. The sample zebras go along if they are downloaded."""
    folder = folder.resolve()
    if any(folder.is_relative_to(_ROOT / package) for package in PACKAGES) or folder == _ROOT:
        raise ResightError(f"{folder} is among Resight’s own files. Choose another folder.")
    if folder.exists() and not (folder / MARKER).exists() and (folder.is_file() or any(folder.iterdir())):
        raise ResightError(f"{folder} already holds other files. Choose a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARKER).touch()
    for name in (*PACKAGES, SAMPLE):
        shutil.rmtree(folder / name, ignore_errors=True)
    for package in PACKAGES:
        shutil.copytree(_ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    if with_sample := sample.is_downloaded(sample_folder):
        shutil.copytree(sample_folder, folder / SAMPLE)
    readme = README.format(
        gradio=metadata.version("gradio"),
        models="\n".join(f"  - {model} {','.join(FILES)}" for model in (EMBEDDER, DETECTOR, SEGMENTER)),
        credit=f"\n{sample.CREDIT}\n" if with_sample else "",
    )
    requirements, licence = _requirements_and_licence()
    files = {"app.py": APP, "README.md": readme, "requirements.txt": "\n".join(requirements) + "\n", "LICENSE": licence}
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8", newline="\n")


def _requirements_and_licence() -> tuple[list[str], str]:
    if (_ROOT / "hatch_build.py").is_file():
        lines, licence = (_ROOT / "requirements.txt").read_text().splitlines(), (_ROOT / "LICENSE").read_text()
    else:
        installed = metadata.distribution("resight")
        lines, licence = installed.requires or [], installed.read_text("licenses/LICENSE") or ""
    names = {line: re.match(r"[\w.-]*", line)[0] for line in lines if "extra ==" not in line}  # type: ignore[index]
    wanted = [line for line, name in names.items() if name and name not in (*NOT_NEEDED, "gradio")]
    return [f"gradio=={metadata.version('gradio')}", *wanted], licence
