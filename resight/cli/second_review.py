"""Ask another person for blind second opinions, and take their answers."""

from argparse import ArgumentParser, Namespace

from reid_core.progress import Progress
from reid_core.wording import counted
from resight.cli import options
from resight.cli.status import Status, report_failures
from resight.cli.terminal import say

COUNT = 30


def add_arguments(parser: ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", metavar="STEP", required=True)
    ask = steps.add_parser("ask", help="write a folder of pictures, and a table to fill in")
    ask.add_argument("--reviewer", required=True, metavar="NAME", help="who will answer")
    ask.add_argument(
        "--count", type=options.whole_number(999), default=COUNT, metavar="N", help=f"encounters (default: {COUNT})"
    )
    take = steps.add_parser("take", help="take the answers from that folder")
    for step, work in ((ask, _ask), (take, _take)):
        step.add_argument("folder", type=options.user_path, metavar="FOLDER")
        options.add_catalog(step)
        step.set_defaults(work=work)


def run(arguments: Namespace, progress: Progress) -> Status:
    status: Status = arguments.work(arguments, progress)
    return status


def _ask(arguments: Namespace, progress: Progress) -> Status:
    from annotations.formats import require_outside_store
    from annotations.review.opinion_folder import TABLE, write_questions
    from reid_core.catalog.api import Catalog, author_or_login

    catalog, folder, reviewer = Catalog(arguments.catalog), arguments.folder, author_or_login(arguments.reviewer)
    require_outside_store(catalog, folder)
    if written := write_questions(catalog, reviewer, folder, arguments.count, progress):
        say(f"Wrote {counted(written, 'picture')}. Answer each in {folder / TABLE} with a letter, none or unsure.")
    else:
        say(f"No encounter is left that someone other than {reviewer} named.")
    return Status.DONE


def _take(arguments: Namespace, progress: Progress) -> Status:
    from annotations.review.opinion_folder import take_answers
    from annotations.review.second_review import open_disagreements
    from reid_core import Catalog

    outcome = take_answers(record := Catalog(arguments.catalog).record, arguments.folder)
    waiting = counted(len(open_disagreements(record)), "disagreement")
    say(f"Took {counted(outcome.decided, 'opinion')}. Waiting on the Trust screen: {waiting}.")
    return report_failures(outcome.failures)
