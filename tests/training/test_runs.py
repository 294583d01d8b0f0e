"""Training on a real catalog, with a small real network."""

import subprocess
import sys
import time

import pytest

from reid_core.catalog.models import model_path
from reid_core.catalog.training_runs import Cancelled, TrainingRuns
from reid_core.errors import ResightError
from reid_core.media.encode import to_jpeg
from reid_core.media.photo import open_photo
from reid_core.practice.herd import NAMES, draw_photo
from resight.cli import main

METHOD = "pattern-softmax"
SMALL = ["side=64", "batch=4"]
BRIEF = ["steps=4", *SMALL]
EIGHT = ["steps=8", *SMALL]


def photo(individual, shot):
    return open_photo(to_jpeg(draw_photo(individual, shot)[0]), f"{individual}-{shot}.jpg")


def in_use(catalog):
    return [model.id for model in catalog.settings.trained]


def test_a_trained_method_is_searched_with_evaluated_and_taken_back(trainable_catalog):
    catalog, searched = trainable_catalog, []
    with pytest.raises(ResightError, match="must be trained first"):
        catalog.identify(photo(0, 5), crops=True, method=METHOD)

    def search_meanwhile(stage, done, total):
        if stage == "Indexing" and not searched:
            searched.append(
                (in_use(catalog), catalog.identify(photo(2, 5), crops=True).animals[0].candidates[0].individual)
            )

    report = catalog.train(METHOD, changes=BRIEF, author="Ada", progress=search_meanwhile)
    assert report.adopted
    assert searched == [([], NAMES[2])]
    assert model_path(catalog.folder, *in_use(catalog)).suffix == ".safetensors"
    assert catalog.check() == []

    first = in_use(catalog)
    again = catalog.train(METHOD, changes=BRIEF)  # the same seed and animals give the same model, which is no better
    assert (again.adopted, again.score, in_use(catalog)) == (False, report.score, first)

    newcomer = photo(9, 0)
    catalog.decide(catalog.identify(newcomer, crops=True), 0, "Newcomer", new=True)
    (found,) = catalog.identify(open_photo(newcomer.data + b"\0", "again.jpg"), crops=True, method=METHOD).animals
    assert found.candidates[0].individual == "Newcomer"
    evidence = catalog.evidence(found, found.candidates[0])
    assert evidence.shares == {METHOD: pytest.approx(1)}
    assert evidence.query_heat.max() > 0.3

    seen = catalog.settings.seen([METHOD])
    queries = [catalog.animal(result.query) for result in catalog.evaluate(METHOD).results]
    assert len(queries) == 8
    assert not seen & {animal.digest for animal in queries}

    catalog.go_back(METHOD)
    assert in_use(catalog) == []
    assert catalog.check() == []

    catalog.correct().undo(catalog.history(limit=1)[0].id)
    assert in_use(catalog) == first
    model_path(catalog.folder, first[0]).write_bytes(b"damaged")
    assert catalog.check(repair=True) == []
    assert in_use(catalog) == []


def test_a_killed_run_resumes_to_the_same_weights(trainable_catalog, copy_of):
    whole = copy_of(trainable_catalog, "whole")
    whole.train(METHOD, changes=EIGHT)
    program = f"""
import os, sys
from reid_core import Catalog
from reid_core.learning.training import loop
loop.CHECKPOINT_SECONDS = 0
def die(stage, done, total):
    if stage == "Training" and done >= 50:
        os._exit(9)
Catalog(sys.argv[1]).train({METHOD!r}, changes={EIGHT!r}, progress=die)
"""
    assert subprocess.run([sys.executable, "-c", program, trainable_catalog.folder], check=False).returncode == 9
    runs = TrainingRuns(trainable_catalog.folder)
    assert (runs.is_running(), runs.latest().ending, in_use(trainable_catalog)) == (False, None, [])

    trainable_catalog.decide(trainable_catalog.identify(photo(1, 6), crops=True), 0, NAMES[1])  # work goes on
    steps = []
    trainable_catalog.train(METHOD, changes=EIGHT, progress=lambda stage, done, _: steps.append((stage, done)))
    assert [done for stage, done in steps if stage == "Training"] == [62, 75, 87, 100]
    assert in_use(trainable_catalog) == in_use(whole)  # files are named by their content


def test_cancelling_changes_nothing_and_a_second_run_is_refused(trainable_catalog):
    runs = TrainingRuns(trainable_catalog.folder)

    def cancel(stage, done, total):
        if stage == "Training":
            with pytest.raises(ResightError, match="training already"):
                trainable_catalog.train(METHOD)
            runs.cancel()

    with pytest.raises(Cancelled):
        trainable_catalog.train(METHOD, changes=SMALL, progress=cancel)
    assert (in_use(trainable_catalog), runs.latest().ending) == ([], "Cancelled. Nothing was changed.")
    assert not list(trainable_catalog.folder.glob("training/checkpoint*"))


def test_the_time_limit_ends_a_run_that_has_steps_left(trainable_catalog):
    started = time.monotonic()
    assert trainable_catalog.train(METHOD, minutes=0.02, changes=["steps=1000000", *SMALL]).adopted
    curves = TrainingRuns(trainable_catalog.folder).latest().curves
    assert (curves.validation[0][0], curves.validation[-1][0]) == (0, 1)
    assert 0 < curves.seconds < time.monotonic() - started


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["fisher"], "at least 12 named animals of at least 4 individuals. There are 8 named animals of 4"),
        (["embedding"], "'embedding' cannot be trained"),
        (["fisher", "--preset", "best"], "no preset 'best'"),
        (["fisher", "--set", "steps=many"], "'many' does not suit steps"),
        (["fisher", "--set", "steps=0"], "steps is 1 or more"),
        (["fisher", "--minutes", "nan"], "is not a number of minutes"),
        (["fisher", "--back"], "No fisher model is in use"),
    ],
)
def test_the_command_says_why_it_cannot_run(herd_catalog, capsys, words, message):
    assert main(["train", *words, "--catalog", str(herd_catalog.folder)]) == 2
    assert message in capsys.readouterr().err
