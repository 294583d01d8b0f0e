"""Train a method on a catalog's own named animals. If it is cut short, the same command resumes it."""

import sys
from argparse import ArgumentParser, Namespace

from reid_core.progress import Progress
from resight.cli import options
from resight.cli.status import Status
from resight.cli.terminal import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "method",
        metavar="METHOD",
        help="catla, fisher, patch-triplet, pattern-softmax, or another that the Train screen lists",
    )
    options.add_catalog(parser)
    options.add_minutes(parser, "end the training within this time")
    parser.add_argument("--preset", default="default", metavar="NAME", help="`paper` has the paper's own settings")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="change one of its settings")
    parser.add_argument("--seed", type=options.whole_number(2**31, least=0), default=0, metavar="N")
    parser.add_argument("--back", action="store_true", help="train nothing: go back to the model before")
    options.add_author(parser)


def run(arguments: Namespace, progress: Progress) -> Status:
    from reid_core import Catalog

    catalog = Catalog(arguments.catalog)
    if arguments.back:
        catalog.go_back(arguments.method, arguments.author, progress)
        say(catalog.history(limit=1)[0].summary + ".")
        return Status.DONE
    _give_way_to_searches()
    choices = {
        "minutes": arguments.minutes,
        "preset": arguments.preset,
        "changes": arguments.set,
        "seed": arguments.seed,
    }
    say(catalog.train(arguments.method, author=arguments.author, progress=progress, **choices).message)
    return Status.DONE


def _give_way_to_searches() -> None:
    import psutil

    psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else 19)
