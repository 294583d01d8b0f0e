"""Write a catalog's animals to a file for other tools."""

from argparse import ArgumentParser, Namespace

from reid_core.progress import Progress
from resight.cli import options
from resight.cli.status import Status
from resight.cli.terminal import counted, say


def add_arguments(parser: ArgumentParser) -> None:
    options.add_catalog(parser)
    parser.add_argument("--format", required=True, metavar="NAME", help="such as csv: one row for each animal")
    parser.add_argument("--out", required=True, type=options.user_path, metavar="PATH", help="the file to write")
    parser.add_argument("--locations", action="store_true", help="keep places and coordinates, which endanger animals")


def run(arguments: Namespace, progress: Progress) -> Status:
    from annotations.formats import export_to
    from reid_core import Catalog

    catalog = Catalog(arguments.catalog)
    export_to(catalog, arguments.format, arguments.out, arguments.locations)
    locations = "with" if arguments.locations else "without"
    say(f"Wrote {counted(catalog.counts().animals, 'animal')} to {arguments.out}, {locations} locations.")
    return Status.DONE
