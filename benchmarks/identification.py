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
    """The percentage, and its 95% interval from resampling whole individuals."""
    groups = np.unique(individuals, return_inverse=True)[1]
    right, asked = np.bincount(groups, hits), np.bincount(groups)
    draws = np.random.default_rng(0).integers(len(asked), size=(2000, len(asked)))
    low, high = np.percentile(right[draws].sum(1) / asked[draws].sum(1), [2.5, 97.5])
    return f"{100 * hits.mean():.1f} ({100 * low:.0f}-{100 * high:.0f})"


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
    animals = [(json.loads(line)["animals"] or [{"candidates": []}])[0] for line in output.splitlines()]
    ranked = [[each["individual"] for each in animal["candidates"]] for animal in animals]
    hits = {
        top: np.array([truth in names[:top] for truth, names in zip(truths, ranked, strict=True)]) for top in (1, 5)
    }
    return {
        "set": name,
        "target_top1": target,
        **{f"top{top}": with_interval(each, truths) for top, each in hits.items()},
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
