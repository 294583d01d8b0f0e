"""Endless work, and killing it at a random instant. RESIGHT_TEST_KILLS=20 makes it 100 kills in all."""

import itertools
import multiprocessing
import os
import time
from random import Random

from reid_core import Catalog
from reid_core.catalog.import_jobs import ImportRequest
from reid_core.catalog.import_running import import_now
from reid_core.catalog.journal import READING
from reid_core.geometry import Origin, Region
from reid_core.sources import read_source

ROUNDS = range(int(os.environ.get("RESIGHT_TEST_KILLS", 2)))
TRAINED, BRIEF = "pattern-softmax", ["steps=4", "side=64", "batch=4"]
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(
    [
        __name__,
        "transformers.models.dinov2.modeling_dinov2",
        "timm",
        "pytorch_metric_learning.losses",
        "annotations.label_studio.client",
        "sklearn.linear_model",
    ]
)


def acknowledged_before_a_kill(work, seed, seconds, *arguments):
    """`work` is given a function that acknowledges. Its first call says that the clock may start."""
    heard, told = _processes.Pipe(duplex=False)
    (process := _processes.Process(target=work, args=(told.send, *arguments))).start()
    told.close()
    heard.recv()
    time.sleep(Random(f"{work.__name__} {seed}").uniform(0, seconds))
    assert process.is_alive()
    process.kill()
    process.join()
    acknowledged = []
    while True:
        try:
            acknowledged.append(heard.recv())
        except EOFError:
            return acknowledged


def warmed(folder):
    """So that kills fall in the work, and not in loading models."""
    catalog = Catalog(folder)
    catalog.review(catalog.animals()[0])
    return catalog


def importing(acknowledge, folder, cards):
    catalog = warmed(folder)
    acknowledge(None)
    for card in itertools.cycle(cards):
        entries = read_source(card)

        def progress(stage, done, _, entries=entries):
            if stage == READING and done:
                acknowledge((entries[done - 1].file, entries[done - 1].individual))

        import_now(catalog, ImportRequest(card, True), entries, card.name, "victim", progress)


def correcting(acknowledge, folder, seed):
    catalog, random = warmed(folder), Random(seed)
    acknowledge(None)
    for number in itertools.count():
        animal = random.choice(catalog.animals())
        old = catalog.store.region(animal)
        mask = old.mask.copy()
        mask[random.randrange(len(mask))] ^= True
        animal = catalog.correct("victim").set_mask(animal, Region(old.box, mask, Origin.PERSON, 1.0))
        acknowledge(("mask_id", animal.id, animal.mask_id))
        catalog.correct("victim").set_labels(animal, notes=f"{seed} {number}")
        acknowledge(("notes", animal.id, f"{seed} {number}"))
        catalog.catch_up()


def merging(acknowledge, folder, first, second):
    catalog = warmed(folder)
    acknowledge(None)
    while True:
        catalog.correct("victim").merge(first, second)
        acknowledge(merge := catalog.history()[0].id)
        catalog.catch_up()
        catalog.correct("victim").undo(merge)
        acknowledge(catalog.history()[0].id)
        catalog.catch_up()


def training(acknowledge, folder):
    catalog = warmed(folder)
    acknowledge(None)
    while True:
        if not catalog.settings.trained:
            catalog.train(TRAINED, changes=BRIEF, author="victim")
            acknowledge(catalog.history()[0].id)
        catalog.go_back(TRAINED, "victim")
        acknowledge(catalog.history()[0].id)


def syncing(acknowledge, folder, url, token, animal_id):
    from annotations.label_studio.client import Client
    from annotations.label_studio.sync import sync

    catalog, client = Catalog(folder), Client(url, token)
    client.check()
    acknowledge(None)
    while True:
        animal = catalog.animal(animal_id)
        catalog.correct("victim").set_labels(animal, side="left" if animal.side == "right" else "right")
        acknowledge(catalog.history()[0].id)
        sync(catalog, client, top=0)


def history_of(catalog):
    return {each.id for each in catalog.history(limit=10**6)}
