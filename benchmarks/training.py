"""Every cell of the trained methods' tables, one after another. It takes one to three hours.

python benchmarks/training.py
"""

import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
from sets import PHOTOS, rows

from reid_core.media.photo import read_photo
from reid_core.methods.base import unit

SETS = ("nyala", "zebra", "cattle", "chimp-faces")
# What is scored again without training again.
VARIANTS = {
    "pattern-softmax": [],
    "fisher": ["overlap=0.5", "components=0", "overlap=0.5,components=0"],
    "patch-triplet": ["ranking=votes", "ranking=topology", "ranking=topology,angles_only=true,tolerance=90"],
    "catla": [],
}
# What is trained again with one change.
ABLATIONS = [
    ("pattern-softmax", "zebra", "pattern=photo"),
    ("fisher", "zebra", "pattern=photo"),
    ("catla", "chimp-faces", "cross_attention=false"),
]


def thumbnail_top1(name: str) -> float:
    """By the correlation of 16 x 16 grey copies of the whole photos."""

    def read(role: str) -> tuple[np.ndarray, np.ndarray]:
        chosen = [row for row in rows(PHOTOS / name / "labels.csv") if row["role"] == role]
        greys = (cv2.cvtColor(read_photo(PHOTOS / name / row["file"]).pixels(), cv2.COLOR_RGB2GRAY) for row in chosen)
        small = np.stack([cv2.resize(grey, (16, 16), interpolation=cv2.INTER_AREA).ravel() for grey in greys])
        return unit(small - small.mean(1, keepdims=True)), np.array([row["individual"] for row in chosen])

    (gallery, names), (queries, truth) = read("gallery"), read("query")
    return round(100 * float((names[(queries @ gallery.T).argmax(1)] == truth).mean()), 1)


def cell(*words: str) -> None:
    subprocess.run([sys.executable, Path(__file__).with_name("training_cell.py"), *words], check=True)


if __name__ == "__main__":
    print(json.dumps({"thumbnail_top1": {name: thumbnail_top1(name) for name in SETS}}), flush=True)
    for method, variants in VARIANTS.items():
        for name in (*SETS, "nyala-unseen"):
            cell(method, name, "--untrained", "--also", *variants)
    for method, name, change in ABLATIONS:
        cell(method, name, "--set", change)
