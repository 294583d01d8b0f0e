"""Ask another person for blind second opinions, take their answers, and settle disagreements."""

from argparse import ArgumentParser, Namespace

from reid_core.errors import ResightError
from reid_core.progress import Progress
from reid_core.wording import counted
from resight.cli import options
from resight.cli.status import Status, report_failures
from resight.cli.terminal import emit, say

COUNT = 30


def add_arguments(parser: ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", metavar="STEP", required=True)
    ask = steps.add_parser("ask", help="write a folder of pictures, and a table to fill in")
    ask.add_argument("--reviewer", required=True, metavar="NAME", help="who will answer")
    ask.add_argument(
        "--count", type=options.whole_number(999), default=COUNT, metavar="N", help=f"encounters (default: {COUNT})"
    )
    take = steps.add_parser("take", help="take the answers from that folder")
    for step in (ask, take):
        step.add_argument("folder", type=options.user_path, metavar="FOLDER")
    listing = steps.add_parser("list", help="print the disagreements, each with its number and its answers")
    settle = steps.add_parser("settle", help="answer one of those")
    settle.add_argument("number", type=options.whole_number(), metavar="NUMBER")
    settle.add_argument("answer", metavar="ANSWER")
    options.add_author(settle)
    for step, work in ((ask, _ask), (take, _take), (listing, _list), (settle, _settle)):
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
    from annotations.review.disagreements import open_disagreements
    from annotations.review.opinion_folder import take_answers
    from reid_core import Catalog

    outcome = take_answers(record := Catalog(arguments.catalog).record, arguments.folder)
    waiting = counted(len(open_disagreements(record)), "disagreement")
    say(f"Took {counted(outcome.decided, 'opinion')}. Waiting to be settled: {waiting}.")
    return report_failures(outcome.failures)


def _list(arguments: Namespace, progress: Progress) -> Status:
    from annotations.review.disagreements import disagreement, open_disagreements
    from reid_core import Catalog

    catalog = Catalog(arguments.catalog)
    waiting = open_disagreements(catalog.record)
    for case in (disagreement(catalog, each) for each in waiting):
        animal, match = case.encounter[0], case.match
        second = f"{match.individual}, as in {match.file}" if match else "none of those shown"
        said = f"{case.decider} said {animal.individual}. {case.reviewer} said {second}."
        emit(f"{case.id}  {animal.file}: {said}  [{', '.join(case.answers)}]")
    say(f"Found {counted(len(waiting), 'disagreement')}. The Trust screen shows their pictures.")
    return Status.DONE


def _settle(arguments: Namespace, progress: Progress) -> Status:
    from annotations.review.disagreements import disagreement, open_disagreements, settle
    from reid_core import Catalog

    catalog = Catalog(arguments.catalog)
    if arguments.number not in open_disagreements(catalog.record):
        raise ResightError(f"There is no open disagreement {arguments.number}. `second-review list` prints them.")
    settle(catalog, disagreement(catalog, arguments.number), arguments.answer, arguments.author)
    say(catalog.history(limit=1)[0].summary)
    return Status.DONE
