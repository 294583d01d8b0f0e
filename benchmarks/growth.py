"""Search time, memory and accuracy with nyala's gallery among GENERATED distractors.

A distractor is a patchwork of two mirrored gallery animals. They are made as they are asked for, so the time leaves out
reading the sieve's picks from LanceDB, and the query's own network pass. The real animals are enrolled last.

python benchmarks/growth.py [SIZE ...]
"""

import json
import resource
import sys
import time
from dataclasses import replace

import numpy as np
from sets import PHOTOS

from reid_core import Settings
from reid_core.learning.fitting import fit_matcher
from reid_core.learning.splits import Example
from reid_core.matching.matcher import Entries, Matcher
from reid_core.methods import Description, describe
from reid_core.methods.base import Vector, View
from reid_core.methods.patches import index
from reid_core.methods.patches.packing import Codes
from reid_core.parallel import in_parallel
from reid_core.segmentation.chip import Frame, make_chip
from reid_core.segmentation.finder import find_animals
from reid_core.sources import Entry, read_source

SETTINGS = Settings()
TARGETS = {"time_ratio": 3, "peak_gb": 4, "top1_lost_to_indexes": 2}


def described(entry: Entry, mirrored: bool = False) -> Description:
    chip = find_animals(Frame(entry.load()), SETTINGS, crops=True)[0]
    if mirrored:
        chip = make_chip(chip.region, chip.view, chip.rgb[:, ::-1].copy(), chip.mask[:, ::-1].copy(), SETTINGS.model)
    return describe(chip, SETTINGS)


def distractor(pool: list[Entries], number: int) -> Entries:
    random = np.random.default_rng(number)
    one, other = (pool[at] for at in random.integers(len(pool), size=2))
    left, right, cut = one["patches"], other["patches"], random.integers(25, 60)
    sides = (left, left.cells[:, 0] < cut), (right, right.cells[:, 0] >= cut)
    parts = [
        np.concatenate([getattr(each, name)[kept] for each, kept in sides]) for name in ("codes", "cells", "words")
    ]
    mixed = {name: Vector((one[name].vector + other[name].vector) / 2) for name in one if name != "patches"}
    return {**mixed, "patches": Codes(*parts, left.texture)}


def main(sizes: list[int]) -> None:
    entries = read_source(PHOTOS / "nyala" / "labels.csv")
    gallery, asked = ([each for each in entries if each.role == role] for role in ("gallery", "query"))
    numbers = {name: number for number, name in enumerate(dict.fromkeys(each.individual for each in entries))}
    examples = list(
        in_parallel(lambda each: Example(described(each), numbers[each.individual], each.encounter), gallery)
    )
    queries = list(in_parallel(lambda each: Example(described(each), numbers[each.individual]), asked))
    fitted = fit_matcher(examples, SETTINGS)
    fit, real, crowd = fitted.fit, fitted.entries, Matcher.empty(SETTINGS, fitted.fit)
    del fitted
    pool = list(in_parallel(lambda each: crowd.encode(described(each, mirrored=True)), gallery[::2]))
    enrolled = 0
    for size in sizes:
        while enrolled < size - len(real):
            batch = range(enrolled, enrolled := min(enrolled + index.LARGEST_SEGMENT, size - len(real)))
            crowd = crowd.enrolled([distractor(pool, number) for number in batch])

        def stored(name: str, rows: list[int], first: int = enrolled) -> dict[int, object]:
            return {row: (real[row - first] if row >= first else distractor(pool, row))[name] for row in rows}

        individuals = np.r_[len(numbers) + np.arange(enrolled), [each.individual for each in examples]]
        matcher, view = replace(crowd.enrolled(real), fit=fit), View(individuals, np.ones(size, bool), stored)

        def is_right(query: Example, matcher: Matcher = matcher, view: View = view) -> bool:
            return bool(view.individuals[matcher.search(query.description, view).rows()[0]] == query.individual)

        result = {"animals": size, "top1": round(100 * np.mean(list(in_parallel(is_right, queries))), 1)}
        start = time.perf_counter()
        list(map(is_right, queries[:20]))
        result["search_s"] = round((time.perf_counter() - start) / 20, 3)
        if size <= 1000:
            usual, index.PROBES = index.PROBES, 48  # near enough to exact
            result["top1_at_48_probes"] = round(100 * np.mean(list(in_parallel(is_right, queries))), 1)
            index.PROBES = usual
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(json.dumps({**result, "peak_gb": round(peak, 2), "targets": TARGETS}), flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [1000, 10_000, 100_000])
