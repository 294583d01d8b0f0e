"""A simulated reviewer, who answers from the labels, works through nyala's query and new rows.

python benchmarks/review.py [FOLDER]

FOLDER keeps the imported and searched catalog for the next run. The rows are imported without names or sides, but with
the table's encounter labels, each of which covers one individual.
"""

import json
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import combinations
from pathlib import Path
from statistics import mean

import numpy as np
from sets import PHOTOS, rows

from annotations.formats.catalog_zip import copy_catalog
from annotations.review.bursts import Yardstick, runs_of
from annotations.review.looks import looks_of
from annotations.review.review_queue import ReviewQueue
from annotations.review.sitting import Answer, Sitting
from annotations.review.suggestions import MOST_CANDIDATES
from reid_core import Catalog, Settings
from reid_core.catalog import queries
from reid_core.progress import silent
from reid_core.sources import read_source

TABLE = PHOTOS / "nyala" / "labels.csv"
LABELS = {row["file"]: row for row in rows(TABLE)}


def show(what: str, **figures: object) -> None:
    print(json.dumps({"what": what, **figures}), flush=True)


def imported(folder: Path) -> Catalog:
    catalog = Catalog(folder, Settings())
    if catalog.counts().photos < len(LABELS):
        catalog.import_photos(TABLE, crops=True)
        season = [each for each in read_source(TABLE) if each.role != "gallery"]
        catalog.import_photos([replace(each, individual=None, side=None, role=None) for each in season], crops=True)
    started = time.process_time()
    ReviewQueue(catalog).prepare()
    show("preparing", cpu_seconds=round(time.process_time() - started, 1))
    return catalog


def review(catalog: Catalog) -> None:
    """It looks at every candidate until it meets the right one, and calls the animal new when none is left."""
    queue = ReviewQueue(catalog)
    queue.prepare()
    truth = {each.id: LABELS[each.file]["individual"] for each in catalog.animals()}
    seen = {truth[each.id] for each in catalog.animals() if each.individual}
    suggested = [
        (each.looks[one.id].side, LABELS[one.file]["side"]) for each in queue.waiting() for one in each.animals
    ]
    show(
        "sides",
        photos=len(suggested),
        suggested=sum(bool(a) for a, _ in suggested),
        right=sum(a == b for a, b in suggested),
    )
    sure = [truth[each.encounter.ids[0]] == truth[each.suggestion.photo] for each in queue.confident()]
    show("confident matches", encounters=len(queue.waiting()), confident=len(sure), right=sum(sure))
    sitting, looks, resighted, missed, seconds = Sitting(queue, "benchmark"), 0, [], 0, []
    while True:
        started = time.process_time()
        if not (questions := sitting.questions()):
            break
        question, who = questions[0], truth[questions[0].encounter.ids[0]]
        answer = Answer.NEW
        if question.suggestion:
            looks += 1
            answer = Answer.SAME if truth[question.suggestion.photo] == who else Answer.DIFFERENT
        sitting.answer(question.id, answer)
        sitting.turn_to(question.leads.get(answer, ""))  # as the browser does
        seconds.append(time.process_time() - started)
        if answer != Answer.DIFFERENT:
            if who in seen:
                resighted.append(looks if answer == Answer.SAME else MOST_CANDIDATES)
                missed += answer == Answer.NEW
            seen, looks = seen | {who}, 0
    by_looks = dict(sorted(Counter(resighted).items()))
    show(
        "looks", resighted=len(resighted), mean=round(mean(resighted), 2), target=2.5, gave_up=missed, by_looks=by_looks
    )
    counted, true = catalog.counts().individuals, len(set(truth.values()))
    show("individuals", counted=counted, true=true, error=round(counted / true - 1, 3), target=0.05)
    show("an answer and the pairs after it", answers=len(seconds), mean_cpu_seconds=round(mean(seconds), 3))


def bursts(catalog: Catalog) -> None:
    """Nyala has no times, so its encounters get made-up ones: one after another, with a second between photos."""
    animals = queries.animals(catalog.record, "individual_id IS NULL")
    looks = looks_of(catalog, catalog.animals(), silent)
    yardstick, labels = Yardstick.of(catalog.animals()[::3], looks), sorted({each.encounter for each in animals})
    order = np.random.default_rng(0).permutation(labels).tolist()
    true = {(a.id, b.id) for a, b in combinations(animals, 2) if a.encounter == b.encounter}
    for gap in (600, 30, 3):
        timed, counts = {}, Counter()
        for each in animals:
            counts[each.encounter] += 1
            time_of = datetime(2024, 1, 1, 6) + timedelta(seconds=order.index(each.encounter) * (gap + 1))
            date = (time_of + timedelta(seconds=counts[each.encounter])).isoformat()
            timed[each.id] = replace(each, encounter=None, date=date)
        groups = [
            one for run in runs_of(list(timed.values()), looks, yardstick, False) for one in run.groups(timed, ())
        ]
        joined = {pair for group in groups for pair in combinations(sorted(each.id for each in group), 2)}
        mixed = sum(len({LABELS[each.file]["individual"] for each in group}) > 1 for group in groups)
        figures = {"true_pairs": len(true), "joined": len(true & joined), "groups": len(groups), "mixed": mixed}
        show("bursts", seconds_between_animals=gap, **figures)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        prepared = imported(Path(sys.argv[1]) if sys.argv[1:] else Path(scratch, "imported"))
        copy_catalog(prepared, Path(scratch, "reviewed"))
        review(Catalog(Path(scratch, "reviewed")))
        bursts(prepared)
