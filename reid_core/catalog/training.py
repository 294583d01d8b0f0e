"""Trains a model on a catalog, and puts it in use if it validates better than the one before."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from reid_core.catalog import queries, upkeep
from reid_core.catalog.models import is_whole, save_model, stored_model
from reid_core.catalog.queries import Animal
from reid_core.catalog.record import Action
from reid_core.catalog.store import Store
from reid_core.catalog.teachers import TEACHERS, trainables
from reid_core.catalog.training_runs import Request, TrainingRuns
from reid_core.errors import ResightError
from reid_core.learning.training.needs import require_enough
from reid_core.learning.training.watching import Run, Trained
from reid_core.methods import trained_methods
from reid_core.models.trained import TrainedModel
from reid_core.progress import Progress
from reid_core.recipes import Recipe
from reid_core.segmentation.finder import FINDER, YOLO

MOST_ANIMALS = 1500  # held in memory at once


@dataclass(frozen=True)
class ModelNote:
    """What the record keeps of a model."""

    id: int
    name: str
    file: str
    validation: str
    score: float  # in percent
    untrained_score: float


@dataclass(frozen=True)
class TrainingReport:
    adopted: bool
    score: float
    message: str


def notes(store: Store, name: str) -> list[ModelNote]:
    """The one in use first, then those that it could go back to."""
    sql = "SELECT id, name, file, validation, score, untrained_score FROM models WHERE name = ? AND NOT deleted"
    return [ModelNote(*row) for row in store.record.rows(f"{sql} ORDER BY id DESC", name)]


def use_of(store: Store, name: str) -> str:
    """For a trained method, whether the fusion has taken it in."""
    if _gives_way(store, name):
        return f"The YOLO finds the animals in its place, until you stop using {YOLO}."
    if name not in trained_methods() or not (active := store.active_fit()) or name not in active.fit.weights:
        return ""
    if active.fit.weights[name].any():
        return "It counts in the default search."
    return "It has not been shown to help the default search, so it is used only when you choose it as the method."


def require_ready(store: Store, request: Request) -> None:
    """Refuses at once what a run would refuse later."""
    if request.name not in (kinds := trainables()):
        raise ResightError(f"{request.name!r} cannot be trained. Choose one of: {', '.join(kinds)}.")
    kinds[request.name].recipe(request.preset, request.changes)
    if not kinds[request.name].serves(store.record.settings):
        raise ResightError(f"{request.name} needs the profile {' or '.join(kinds[request.name].profiles)}.")
    if teacher := TEACHERS.get(request.name):
        teacher.require_ready(store)
    else:
        counts = queries.counts(store.record)
        require_enough(counts.named, counts.individuals)


def train(store: Store, request: Request, author: str, progress: Progress) -> TrainingReport:
    require_ready(store, request)
    named = queries.animals(store.record, "individual_id IS NOT NULL")
    chosen = upkeep.sample_of(named, MOST_ANIMALS)
    recipe = trainables()[request.name].recipe(request.preset, request.changes)
    with TrainingRuns(store.folder).running(request, chosen, progress) as (status, run):
        if teacher := TEACHERS.get(request.name):
            trained = teacher.teach(store, recipe, run)
        else:
            wanted = set(status.animals)
            trained = _train_method(store, request.name, recipe, [each for each in named if each.id in wanted], run)
        report = _conclude(store, request.name, trained, author, run.progress)
        status.ending = report.message
    return report


def _train_method(store: Store, name: str, recipe: Recipe, named: Sequence[Animal], run: Run) -> Trained:
    from reid_core.learning.training import trainer

    settings, active = store.record.settings, store.active_fit()
    examples = upkeep.examples_of(store, named, settings, run.progress)
    animals, settings = list(examples), replace(settings, chosen_pattern=active.fit.pattern if active else None)
    return trainer.train(
        trained_methods()[name], recipe, list(examples.values()), lambda at: store.chip(animals[at]), settings, run
    )


def go_back(store: Store, name: str, author: str, progress: Progress) -> None:
    """To the model before, or to none."""
    with store.writer_lock:
        if not (known := notes(store, name)):
            raise ResightError(f"No {name} model is in use.")
        before = stored_model(store.folder, name, known[1].file) if known[1:] else None
        summary = f"Went back to the earlier {name} model" if before else f"Stopped using the {name} model"
        _switch(
            store, name, before, summary, author, lambda each: each.update("models", known[0].id, deleted=1), progress
        )


def retire_damaged_models(store: Store, author: str) -> None:
    with store.record.action("Stopped using a lost or damaged model", author) as action:
        for row_id, file in store.record.rows("SELECT id, file FROM models WHERE NOT deleted"):
            if not is_whole(store.folder, file):
                action.update("models", row_id, deleted=1)


def _conclude(store: Store, name: str, trained: Trained, author: str, progress: Progress) -> TrainingReport:
    former, kind = trained.former_score, trainables()[name]
    rival = f"{trained.untrained_score:.1f} untrained" if former is None else f"{former:.1f} for {kind.rival}"
    figures = f"{kind.measure} {trained.score:.1f} against {rival} ({trained.validation})."
    if not trained.is_better:
        return TrainingReport(False, trained.score, f"The new {name} model is no better, so it is not used: {figures}")
    model = save_model(store.folder, name, trained.network, trained.seen)
    values = {"validation": trained.validation, "score": trained.score, "untrained_score": trained.untrained_score}
    _switch(
        store,
        name,
        model,
        f"Trained {name}",
        author,
        lambda action: action.insert("models", name=name, file=model.id, **values),
        progress,
    )
    state = "kept" if _gives_way(store, name) else "in use"
    return TrainingReport(
        True, trained.score, f"The new {name} model is {state}: {figures} {use_of(store, name)}".strip()
    )


def _gives_way(store: Store, name: str) -> bool:
    return name == FINDER and store.record.settings.has_model(YOLO)


def _switch(
    store: Store,
    name: str,
    model: TrainedModel | None,
    summary: str,
    author: str,
    change: Callable[[Action], object],
    progress: Progress,
) -> None:
    """Searches go on with the old gallery until the new one is whole."""

    def record_it() -> None:
        with store.record.action(summary, author) as action:
            change(action)

    with store.writer_lock:
        upkeep.refresh(store, progress, store.record.settings.with_model(name, model), record_it)
