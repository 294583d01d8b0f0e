"""Accuracy, time and memory of `resight import` and `resight identify` on the real sets, beside HotSpotter.

python benchmarks/identification.py [SET ...] [--hotspotter PYTHON]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from sets import PHOTOS, SHARED, rows

from reid_core.learning.metrics import interval

# How each set is imported, and its top-1 target.
SETS = {
    "nyala": (["--crops"], "general", 78),
    "zebra": (["--crops"], "general", 96),
    "cattle": (["--crops"], "general", 94),
    "chimp-faces": (["--crops"], "face", 88),
    "seals": ([], "general", 65),
}
TIME_TARGET = 0.25  # of HotSpotter's


def resight(*arguments: object) -> tuple[str, float, float]:
    """Its output, wall seconds and peak GB."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "resight", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8")
    assert process.stdout
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: resight {arguments[0]}")
    return output, time.perf_counter() - start, usage.ru_maxrss / 2**20


def with_interval(hits: np.ndarray, individuals: list[str]) -> str:
    return "{:.1f} ({:.0f}-{:.0f})".format(100 * hits.mean(), *interval(hits, individuals))


def first_animals(output: str) -> list[dict[str, Any]]:
    return [(json.loads(line)["animals"] or [{"candidates": [], "p_new": None}])[0] for line in output.splitlines()]


def calibration(known: list[dict[str, Any]], right: np.ndarray, new: list[dict[str, Any]]) -> dict[str, float]:
    """Of the first candidate's probability, in ten bins, and of the probability of being new."""
    said = np.array([animal["candidates"][0]["probability"] for animal in (*known, *new)])
    right, sure = np.r_[right, np.zeros(len(new))], said >= 0.95
    p_new_of_known, p_new_of_new = (np.array([animal["p_new"] for animal in each]) for each in (known, new))
    figures = {
        "calibration_error": np.abs(np.bincount(np.minimum(said * 10, 9).astype(int), said - right)).sum() / len(said),
        "new_auroc": (np.sign(p_new_of_new[:, None] - p_new_of_known).mean() + 1) / 2,
        "known_and_sure": sure[: len(known)].mean(),
        "sure_and_right": right[sure].mean(),
    }
    return {name: round(float(value), 3) for name, value in figures.items()}


def measure(name: str) -> dict[str, Any]:
    options, profile, target = SETS[name]
    table = PHOTOS / name / "labels.csv"
    queries = [row for row in rows(table) if row["role"] == "query"]
    truths = [row["individual"] for row in queries]
    with tempfile.TemporaryDirectory() as scratch:
        common = ["--catalog", Path(scratch) / "catalog", *options]
        _, import_s, import_gb = resight("import", table, *common, "--profile", profile)
        output, identify_s, identify_gb = resight(
            "identify", *(table.parent / row["file"] for row in queries), *common, "--json"
        )
        unknown = [table.parent / row["file"] for row in rows(table) if row["role"] == "new"]
        new = first_animals(resight("identify", *unknown, *common, "--json")[0]) if unknown else []
    animals = first_animals(output)
    ranked = [[each["individual"] for each in animal["candidates"]] for animal in animals]
    hits = {
        top: np.array([truth in names[:top] for truth, names in zip(truths, ranked, strict=True)]) for top in (1, 5)
    }
    return {
        "set": name,
        "target_top1": target,
        **{f"top{top}": with_interval(each, truths) for top, each in hits.items()},
        **(calibration(animals, hits[1], new) if new and new[0]["p_new"] is not None else {}),
        "import_s": round(import_s, 1),
        "identify_s": round(identify_s, 1),
        "wall_s": round(import_s + identify_s, 1),
        "peak_gb": round(max(import_gb, identify_gb), 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--hotspotter", metavar="PYTHON", help="a Python with ibeis 2.6, to run it on nyala too")
    arguments = parser.parse_args()
    for name in arguments.sets:
        result = measure(name)
        if arguments.hotspotter and name == "nyala":
            command = [arguments.hotspotter, SHARED / "peer" / "hotspotter.py", PHOTOS / name]
            peer = json.loads(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1])
            result |= {
                "hotspotter": peer,
                "time_ratio": round(result["wall_s"] / peer["wall_s"], 3),
                "target_ratio": TIME_TARGET,
            }
        print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
