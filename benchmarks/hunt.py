"""Plants 10 duplicate names and 10 wrong labels in nyala's gallery, and counts those among the hunt's first 30.

python benchmarks/hunt.py [SEED ...] [--catalog DIR]

Each seed takes a minute or two. DIR is a catalog of nyala's gallery rows, to save importing them; it is copied.
The hunt uses no weight or projection that was learned from names, so the names before the planting cannot help it.
"""

import shutil
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path
from random import Random
from typing import NamedTuple

from sets import PHOTOS

from annotations.review.doubts import Doubt, doubt
from annotations.review.hunt import hunt, last_hunt
from annotations.review.suspicions import Kind
from reid_core import Catalog, Settings
from reid_core.catalog.queries import Animal

PLANTED, FIRST, TARGET = 10, 30, 8


class Planted(NamedTuple):
    duplicates: list[set[str]]
    wrong: list[list[Animal]]  # with their true names


def plant(catalog: Catalog, seed: int) -> Planted:
    """Any individual with two encounters may be split, and any photo misnamed, whether or not it could be found."""
    random, fix = Random(seed), catalog.correct("benchmark")
    herd: dict[str, dict[str | None, list[Animal]]] = {}
    for animal in sorted(catalog.animals(), key=lambda each: each.file):
        herd.setdefault(animal.individual or "", {}).setdefault(animal.encounter, []).append(animal)
    split = random.sample([name for name in herd if len(herd[name]) > 1], PLANTED)
    for name in split:
        moved = random.sample(list(herd[name]), random.randint(1, len(herd[name]) - 1))
        fix.split([animal for encounter in moved for animal in herd[name][encounter]], f"{name} again")
    others = [name for name in herd if name not in split]
    wrong = []
    for number, animals in enumerate(random.sample([each for name in others for each in herd[name].values()], PLANTED)):
        animals = animals if number % 2 else [random.choice(animals)]  # a whole encounter, or one photo of it
        while not catalog.animals(target := random.choice([name for name in others if name != animals[0].individual])):
            pass  # its only encounter has been moved away
        fix.move(animals, target)
        wrong.append(animals)
    return Planted([{name, f"{name} again"} for name in split], wrong)


def ranks(planted: Planted, doubts: list[Doubt]) -> tuple[list[int | None], list[int | None]]:
    """From 1. A doubt counts only if it is of the right kind, and names the very pair or a misnamed photo."""
    pairs = [{each.animals[0].individual, each.rival} if each.kind == Kind.TWO_NAMES else None for each in doubts]
    photos = [{one.id for one in each.animals if each.kind == Kind.WRONG_NAME} for each in doubts]
    return (
        [next((at for at, pair in enumerate(pairs, 1) if pair == each), None) for each in planted.duplicates],
        [
            next((at for at, ids in enumerate(photos, 1) if any(one.id in ids for one in each)), None)
            for each in planted.wrong
        ],
    )


def report(catalog: Catalog, planted: Planted) -> None:
    doubts = [doubt(catalog.record, each) for each in last_hunt(catalog).suspicions]
    for at, kind in enumerate((Kind.TWO_NAMES, Kind.WRONG_NAME)):
        for title, listed in (
            ("the one list", doubts),
            ("its own list", [each for each in doubts if each.kind == kind]),
        ):
            found = sorted(filter(None, ranks(planted, listed)[at]))
            hits = sum(rank <= FIRST for rank in found)
            print(f"  {kind}: {hits} of {PLANTED} in the first {FIRST} of {title} (target {TARGET}); ranks {found}")
    pairs = [{each.animals[0].individual, each.rival} for each in doubts[:FIRST]]
    mergeable = sum(each in pairs for each in planted.duplicates)
    print(f"  duplicates whose Merge button is in the first {FIRST} of the one list, under either kind: {mergeable}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="*", default=[0])
    parser.add_argument("--catalog", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if not (clean := arguments.catalog):
            clean = Path(scratch, "clean")
            Catalog(clean, Settings()).import_photos(PHOTOS / "nyala" / "labels.csv", crops=True)
        for seed in arguments.seeds:
            catalog = Catalog(shutil.copytree(clean, Path(scratch, str(seed))))
            planted, seconds = plant(catalog, seed), []
            for _ in range(2):
                start = time.process_time()
                hunt(catalog)
                seconds.append(time.process_time() - start)
            print(f"Seed {seed}: the hunt took {seconds[0]:.0f} CPU s, and a second one {seconds[1]:.1f} s")
            report(catalog, planted)


if __name__ == "__main__":
    main()
