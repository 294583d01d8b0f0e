"""Download real zebra photos and make a catalog of them. Offline, draw the practice herd instead."""

from argparse import ArgumentParser, Namespace

from reid_core.progress import Progress
from reid_core.wording import counted
from resight.cli import options
from resight.cli.status import Status, report_failures
from resight.cli.terminal import emit, say


def add_arguments(parser: ArgumentParser) -> None:
    options.add_catalog(parser, required=False)
    parser.add_argument("--url", metavar="URL", help="a server that stands in for GitHub's API")


def run(arguments: Namespace, progress: Progress) -> Status:
    from reid_core import Catalog, Settings
    from resight import sample
    from resight.workbench.state.practice import import_practice_herd, practice_folder

    try:
        sample.download_sample(photos := sample.photos_folder(), arguments.url, progress)
    except sample.Unreachable as error:
        say(f"{error}\nThe practice herd, which Resight draws, serves instead.")
        catalog = Catalog(arguments.catalog or practice_folder(), create_with=Settings())
        report = import_practice_herd(catalog, None, progress)
    else:
        catalog = Catalog(arguments.catalog or sample.catalog_folder(), create_with=Settings())
        report = sample.import_sample(catalog, photos, None, progress)
        say(f"{sample.CREDIT}\nPhotos to identify, with --crops, are in {photos / sample.QUERIES}.")
    say(f"The catalog has {counted(catalog.counts().individuals, 'individual')}.")
    emit(str(catalog.folder))
    return report_failures(report.failures)
