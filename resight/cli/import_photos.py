"""Bring photos of known animals into a catalog, making it if needed."""

from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from typing import TYPE_CHECKING

from reid_core.profiles import Settings
from reid_core.progress import Progress
from reid_core.wording import counted
from resight.cli import options, reading
from resight.cli.status import Status, report_failures
from resight.cli.terminal import say

if TYPE_CHECKING:
    from reid_core import Catalog
    from reid_core.catalog.importing import ImportReport


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source",
        type=options.user_path,
        metavar="SOURCE",
        help="a folder with a subfolder for each individual, a ZIP, a CSV or Excel sheet, or a data package",
    )
    options.add_catalog(parser)
    options.add_crops(parser)
    options.add_settings(parser)
    options.add_author(parser)
    parser.add_argument(
        "--ray", metavar="ADDRESS", help="do the slow work on the Ray cluster whose head is at HOST:PORT"
    )
    options.add_gallery(parser, "--gallery")
    reading.add_reading(parser)


def run(arguments: Namespace, progress: Progress) -> Status:
    from reid_core.catalog.cluster import cluster
    from reid_core.catalog.examining import examine_here
    from reid_core.catalog.import_jobs import ImportRequest
    from reid_core.catalog.import_running import import_now
    from reid_core.sources.previewing import preview_of
    from resight.cli.sources import reading_of

    request = ImportRequest(arguments.source, arguments.crops, reading.read_options(arguments))
    read = reading_of(arguments.source, request.options)
    if arguments.preview:
        reading.emit_preview(preview_of(read))
        return Status.DONE
    with nullcontext(examine_here) if arguments.ray is None else cluster(arguments.ray, arguments.catalog) as examiner:
        catalog = _catalog_as_asked(arguments, progress)
        if arguments.gallery is not None:
            catalog.move_gallery(arguments.gallery, progress)
        title = arguments.source.resolve().name
        report = import_now(catalog, request, read.entries, title, arguments.author, progress, examiner)
    status = report_failures(report.failures)
    _summarise(report, catalog)
    return status


def _catalog_as_asked(arguments: Namespace, progress: Progress) -> "Catalog":
    from reid_core import Catalog
    from reid_core.segmentation.finder import require_usable

    if Catalog.exists(arguments.catalog):
        catalog = Catalog(arguments.catalog)
        if (settings := options.chosen_settings(arguments, catalog.settings)) != catalog.settings:
            catalog.change_settings(settings, arguments.author, progress)
            say(f"The catalog now uses {settings.in_words()}.")
        return catalog
    settings = options.chosen_settings(arguments, Settings())
    require_usable(settings, None, progress)  # a model that cannot be used leaves no catalog behind
    return Catalog(arguments.catalog, create_with=settings)


def _summarise(report: "ImportReport", catalog: "Catalog") -> None:
    for file in report.flagged:
        say(f"Flagged: {file}: several animals; the name went to the most prominent one")
    for file in report.no_animal:
        say(f"No animal: {file}")
    if report.no_animal:
        say("Photos with no animal are kept but not searched. If they are already cut out, import them with --crops.")
    others = {
        "already there": report.already_there,
        "flagged for review": len(report.flagged),
        "with no animal": len(report.no_animal),
        "failed": len(report.failures),
    }
    say(
        f"Imported {counted(report.photos, 'photo')} with {counted(report.animals, 'animal')}"
        + "".join(f"; {number} {what}" for what, number in others.items() if number)
        + "."
    )
    counts = catalog.counts()
    say(f"The catalog holds {counted(counts.photos, 'photo')} and {counted(counts.individuals, 'individual')}.")
    if counts.animals and not counts.named:
        say("No animal has a name yet. Names come from subfolders, or from a table's `individual` column.")
