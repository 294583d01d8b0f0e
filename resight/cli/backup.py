"""Write a whole catalog, GPS included, to one file. Safe while the app runs."""

from argparse import ArgumentParser, Namespace

from reid_core.progress import Progress
from reid_core.wording import counted
from resight.cli import options
from resight.cli.status import Status, report_failures
from resight.cli.terminal import emit, say


def add_arguments(parser: ArgumentParser) -> None:
    options.add_catalog(parser)
    parser.add_argument(
        "--out", type=options.user_path, required=True, metavar="PATH", help="a .zip file, or a folder to put it in"
    )


def run(arguments: Namespace, progress: Progress) -> Status:
    from reid_core.catalog.backup import write_backup
    from reid_core.catalog.record import Record

    report = write_backup(Record(arguments.catalog.absolute()), arguments.out, progress)
    status = report_failures(report.failures)
    say(f"Backed up {counted(report.photos, 'photo')}. The file holds their GPS positions: keep it private.")
    emit(str(report.path))
    return status
