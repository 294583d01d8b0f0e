"""Make a catalog from a backup, in a new folder."""

from argparse import ArgumentParser, Namespace

from reid_core.progress import Progress
from reid_core.wording import counted
from resight.cli import options
from resight.cli.status import Status
from resight.cli.terminal import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("backup", type=options.user_path, metavar="BACKUP", help="a file written by `resight backup`")
    options.add_catalog(parser)


def run(arguments: Namespace, progress: Progress) -> Status:
    from reid_core.catalog.backup import restore_backup

    restore_backup(arguments.backup, arguments.catalog, progress)
    from reid_core import Catalog

    catalog = Catalog(arguments.catalog)
    counts = catalog.counts()
    say(f"Restored {counted(counts.photos, 'photo')} and {counted(counts.individuals, 'individual')}.")
    say("Now rebuilding the gallery. If you stop this, it goes on when the catalog is next used.")
    catalog.catch_up(progress)
    return Status.DONE
