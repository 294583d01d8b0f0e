"""Measure how often the right individual ranks first, in a catalog or a set of named photos."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from reid_core.errors import BadFile, ResightError
from reid_core.profiles import Settings
from reid_core.progress import Progress
from resight.cli import options
from resight.cli.status import Status, report_failures
from resight.cli.terminal import emit, emit_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source",
        nargs="?",
        type=options.user_path,
        metavar="LABELS.csv",
        help="a table, folder or ZIP of named photos, instead of --catalog",
    )
    options.add_catalog(parser, required=False)
    options.add_crops(parser)
    options.add_method(parser)
    options.add_settings(parser)
    options.add_minutes(parser, "for a labels table: train the method on its gallery within this time")
    options.add_json(parser)


def run(arguments: Namespace, progress: Progress) -> Status:
    if bool(arguments.source) == bool(arguments.catalog):
        raise ResightError("Give either a labels table or --catalog.")
    chosen = arguments.profile, arguments.model, arguments.segmenter, arguments.threshold, arguments.extent
    if arguments.catalog and any(chosen):
        raise ResightError("A catalog is evaluated with its own profile and model. To try others, give a labels table.")

    from reid_core import Catalog
    from reid_core.learning.labelled_set import evaluate_entries
    from reid_core.methods import FUSION
    from resight.cli.sources import entries_of

    method = arguments.method or FUSION
    failures: list[BadFile] = []
    if arguments.catalog:
        evaluation = Catalog(arguments.catalog).evaluate(method, progress)
    else:
        entries, settings = entries_of(arguments.source), options.chosen_settings(arguments, Settings())
        evaluation, failures = evaluate_entries(entries, settings, arguments.crops, method, progress, arguments.minutes)
    if arguments.json:
        emit_json(evaluation.summary())
    else:
        emit("\n".join(_as_text(evaluation.summary())))
    return report_failures(failures)


def _as_text(summary: dict[str, Any]) -> Iterator[str]:
    lines = {
        "Method": summary["method"],
        "Validation": summary["validation"],
        "Individuals": summary["individuals"],
        "Queries": summary["queries"],
        **{f"Top-{rank}": _with_interval(summary, f"top{rank}") for rank in (1, 5, 10)},
        "mAP": _with_interval(summary, "mAP"),
        **{
            name.title(): f"top-1 {_with_interval(each, 'top1')} alone, on {each['queries']} queries"
            for name, each in summary["methods"].items()
        },
        "CMC": f"{' '.join(map(str, summary['cmc']))} (% at ranks 1 to {len(summary['cmc'])})",
    }
    return (f"{heading:<17}{value}" for heading, value in lines.items())


def _with_interval(figures: dict[str, Any], name: str) -> str:
    return "{}% (95% interval {} to {})".format(figures[name], *figures["intervals"][name])
