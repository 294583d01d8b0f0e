"""Trains one method on one set's gallery, scores the set's queries, and prints a line of JSON for each variant.

python benchmarks/training_cell.py METHOD SET [--preset NAME] [--set NAME=VALUE ...] [--also NAME=VALUE,... ...]

Times are CPU seconds. SET may be `nyala-unseen`: half of the individuals train, and only the others are matched.
"""

import argparse
import json
import pickle
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from sets import PHOTOS, rows

from reid_core.files import write_whole
from reid_core.learning import metrics
from reid_core.learning.pattern_choice import choose_pattern
from reid_core.learning.splits import Example, split
from reid_core.learning.training.trainer import holding, train, untrained
from reid_core.learning.training.validation import outcomes_of
from reid_core.learning.training.watching import Run
from reid_core.media.photo import read_photo
from reid_core.methods import describe, trained_methods
from reid_core.methods.base import Method
from reid_core.parallel import in_parallel
from reid_core.profiles import Settings
from reid_core.progress import silent
from reid_core.recipes import changed
from reid_core.segmentation.chip import Chip, Frame, make_chip
from reid_core.segmentation.finder import find_animals

PROFILES = {"chimp-faces": "face", "shark-fins": "fin", "dolphin-fins": "fin"}
CACHE = Path(tempfile.gettempdir()) / "resight-benchmarks"
MOST_MINUTES = 15


def animals_of(name: str, settings: Settings) -> dict[str, list[tuple[Chip, Example]]]:
    """By role."""
    labels = [row for row in rows(PHOTOS / name / "labels.csv") if row["role"] != "new"]
    numbers = {each: number for number, each in enumerate(dict.fromkeys(row["individual"] for row in labels))}

    def cut(row: dict[str, str]) -> tuple[Any, ...]:
        photo = read_photo(PHOTOS / name / row["file"], row["file"])
        chip = find_animals(Frame(photo), settings, True)[0]
        example = Example(describe(chip, settings, ["patches"]), numbers[row["individual"]], row["encounter"] or None)
        return chip.region, chip.view, chip.rgb, chip.mask, replace(example, photo=photo.digest)

    if not (cached := CACHE / f"{name}.pickle").is_file():
        write_whole(cached, pickle.dumps(list(in_parallel(cut, labels))))
    animals: dict[str, list[tuple[Chip, Example]]] = {"gallery": [], "query": []}
    for row, (*parts, example) in zip(labels, pickle.loads(cached.read_bytes()), strict=True):
        animals[row["role"]].append((make_chip(*parts, settings.model), example))
    return animals


def figures(method: Method, animals: dict[str, list[tuple[Chip, Example]]]) -> dict[str, float]:
    gallery, queries = ([(chip, each.individual) for chip, each in animals[role]] for role in ("gallery", "query"))
    starts: list[float] = []
    outcomes = outcomes_of(
        method, gallery, queries, lambda _, done, __: None if done else starts.append(time.process_time())
    )
    curve = metrics.cmc(outcomes, 5)
    return {
        "top1": round(curve[0], 1),
        "top5": round(curve[4], 1),
        "mAP": round(metrics.mean_average_precision(outcomes), 1),
        "query_seconds": round((time.process_time() - starts[-1]) / len(queries), 3),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", choices=trained_methods())
    parser.add_argument("name", metavar="SET")
    parser.add_argument("--preset", default="default")
    parser.add_argument("--set", nargs="*", default=[], help="changes to the recipe")
    parser.add_argument("--also", nargs="*", default=[], help="changes that are scored without training again")
    parser.add_argument("--minutes", type=float, default=MOST_MINUTES)
    parser.add_argument("--untrained", action="store_true", help="score the untrained network too")
    parser.add_argument("--no-queries", action="store_true", help="for tuning: only the gallery's own validation")
    arguments = parser.parse_args()
    method, name = trained_methods()[arguments.method], arguments.name.removesuffix("-unseen")
    recipe, settings = method.recipe(arguments.preset, arguments.set), Settings(PROFILES.get(name, "general"))
    animals = animals_of(name, settings)
    taught = animals["gallery"]
    if name != arguments.name:
        taught = [each for each in taught if each[1].individual % 2]
        animals = {role: [each for each in those if not each[1].individual % 2] for role, those in animals.items()}

    examples = [each for _, each in taught]  # the pattern is chosen on them, as by a catalog's fit
    settings = replace(settings, chosen_pattern=choose_pattern(examples, split(examples).folds, settings, silent))

    def show(variant: str, **values: object) -> None:
        cell = {"method": method.name, "set": arguments.name, "recipe": [arguments.preset, *arguments.set]}
        print(json.dumps({**cell, "variant": variant, **values}), flush=True)

    run, start = Run(minutes=arguments.minutes), time.process_time()
    network = train(method, recipe, examples, lambda at: taught[at][0], settings, run).network
    show(
        "training",
        pattern=network.recipe.pattern,
        seconds=round(time.process_time() - start),
        loss=[round(value, 2) for _, value in run.curves.loss[::12]],
        validation=[round(value, 1) for _, value in run.curves.validation],
    )
    if arguments.no_queries:
        return
    if arguments.untrained:
        before = untrained(method, recipe, settings, run.seed).eval()
        show("untrained", **figures(method(holding(settings, method.name, before)), animals))
    trained = network.recipe
    for variant in ("", *arguments.also):
        network.recipe = changed(trained, variant.split(",") if variant else [])
        show(variant or "trained", **figures(method(holding(settings, method.name, network)), animals))


if __name__ == "__main__":
    main()
