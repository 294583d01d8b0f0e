"""Evaluates a table or folder of named photos, with no catalog."""

from collections.abc import Sequence

from reid_core.errors import BadFile, ResightError
from reid_core.learning.evaluation import Evaluation, Result, cross_validate, score_queries
from reid_core.learning.splits import Example
from reid_core.learning.training.watching import Run
from reid_core.methods import describe, require_method, trained_methods
from reid_core.names import name_key
from reid_core.parallel import in_parallel
from reid_core.profiles import Settings
from reid_core.progress import Progress, silent
from reid_core.segmentation.chip import Chip, Frame
from reid_core.segmentation.finder import fetch_models
from reid_core.sources import Entry
from reid_core.sources.animals import animals_of


def evaluate_entries(
    entries: Sequence[Entry],
    settings: Settings,
    crops: bool,
    method: str,
    progress: Progress = silent,
    minutes: float | None = None,
) -> tuple[Evaluation, list[BadFile]]:
    """The result, and the files that could not be read. A query that is unreadable or shows no animal is a miss.

    A method that needs training is first trained on the gallery, for at most `minutes`.
    """
    kind = trained_methods().get(method)
    if not kind or not kind.serves(settings):
        require_method(method, settings)
    named = [entry for entry in entries if entry.individual and entry.role in (None, "gallery", "query")]
    keys = [name_key(entry.individual or "") for entry in named]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    fetch_models(settings, crops, progress)

    def chips_of(entry: Entry) -> list[Chip]:
        return [chip for chip, _ in animals_of([entry], Frame(entry.load()), settings, crops)[0][:1]]

    def example(at: int) -> Example | BadFile | None:
        try:
            chips = chips_of(named[at])
        except BadFile as error:
            return error
        if not chips:
            return None
        return Example(describe(chips[0], settings), numbers[keys[at]], named[at].encounter, photo=str(at))

    results = list(in_parallel(example, range(len(named)), "Reading photos", progress))
    failures = [result for result in results if isinstance(result, BadFile)]
    usable = [(entry, result) for entry, result in zip(named, results, strict=True) if isinstance(result, Example)]
    if kind:
        from reid_core.learning.training.trainer import holding, train

        taught = [each for each in usable if each[0].role != "query"]
        run = Run(minutes=minutes, progress=progress)
        trained = train(
            kind, kind.recipe(), [each for _, each in taught], lambda at: chips_of(taught[at][0])[0], settings, run
        )
        settings = holding(settings, method, trained.network, trained.seen)
        features = in_parallel(
            lambda each: describe(chips_of(each[0])[0], settings, [method]), usable, "Describing animals", progress
        )
        for (_, each), more in zip(usable, features, strict=True):
            each.description.update(more)
    if all(entry.role is None for entry in entries):
        examples = [each for _, each in usable]
        return cross_validate(examples, lambda at: chips_of(usable[at][0])[0], settings, method, progress), failures
    gallery, queries = ([each for entry, each in usable if entry.role == role] for role in ("gallery", "query"))
    lost = [
        Result(None, numbers[key], {})
        for entry, key, result in zip(named, keys, results, strict=True)
        if entry.role == "query" and not isinstance(result, Example)
    ]
    if not gallery or not (queries or lost):
        raise ResightError("The role column needs both `gallery` and `query` rows with a name and a usable photo.")
    scored = score_queries(gallery, queries, settings, method, progress) + lost
    individuals = len({each.individual for each in gallery})
    return Evaluation(method, "the table's role column", individuals, scored), failures
