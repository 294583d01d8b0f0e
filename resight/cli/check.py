"""Check that a catalog's record, files and gallery agree."""

from argparse import ArgumentParser, Namespace

from reid_core.progress import Progress
from reid_core.wording import counted
from resight.cli import options
from resight.cli.status import Status
from resight.cli.terminal import emit, say


def add_arguments(parser: ArgumentParser) -> None:
    options.add_catalog(parser)
    parser.add_argument("--repair", action="store_true", help="first rebuild what the gallery lacks")


def run(arguments: Namespace, progress: Progress) -> Status:
    from reid_core import Catalog

    problems = Catalog(arguments.catalog).check(arguments.repair, progress)
    if not problems:
        say("The record, the files and the gallery agree.")
        return Status.DONE
    emit("\n".join(problems))
    hint = "" if arguments.repair else " Add --repair to rebuild the gallery from the record."
    say(f"Found {counted(len(problems), 'problem')}.{hint}")
    return Status.SOME_FAILED
