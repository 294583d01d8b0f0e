"""Name the unnamed animals, one decision for each encounter."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING

from reid_core.errors import ResightError
from reid_core.progress import Progress
from reid_core.wording import counted
from resight.cli import options
from resight.cli.status import Status, report_failures
from resight.cli.terminal import emit, say

if TYPE_CHECKING:
    from annotations.review.review_queue import ReviewQueue

LARGEST_TABLE = 50_000_000  # bytes


def add_arguments(parser: ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", metavar="STEP", required=True)
    prepare = steps.add_parser("prepare", help="work out the candidates ahead, for the Review screen")
    listing = steps.add_parser("list", help="print the queue and its candidates as a CSV table")
    listing.add_argument("--out", type=options.user_path, metavar="PATH", help="write it to a file instead")
    listing.add_argument("--top", type=options.whole_number(20), default=3, metavar="N", help="candidates (default: 3)")
    listing.add_argument("--retry", action="store_true", help="old unknowns that now have a likely candidate")
    decide = steps.add_parser("decide", help="take the decisions from that table, filled in")
    decide.add_argument("table", type=options.user_path, metavar="TABLE")
    accept = steps.add_parser("accept", help="accept the confident matches")
    accept.add_argument("--least", type=_probability, metavar="P", help="the least probability (default: 0.95)")
    accept.add_argument("--dry-run", action="store_true", help="only print them")
    grade = steps.add_parser("grade", help="take the suggested quality for named animals that have none")
    for step, work in ((prepare, _prepare), (listing, _list), (decide, _decide), (accept, _accept), (grade, _grade)):
        options.add_catalog(step)
        step.set_defaults(work=work)
    for step in (decide, accept, grade):
        options.add_author(step)


def run(arguments: Namespace, progress: Progress) -> Status:
    from annotations.review.review_queue import ReviewQueue
    from reid_core import Catalog

    status: Status = arguments.work(ReviewQueue(Catalog(arguments.catalog)), arguments, progress)
    return status


def _prepare(queue: "ReviewQueue", arguments: Namespace, progress: Progress) -> Status:
    queue.catalog.catch_up(progress)
    queue.prepare(progress)
    say(f"Waiting for review: {counted(len(queue.waiting()), 'encounter')}.")
    return Status.DONE


def _list(queue: "ReviewQueue", arguments: Namespace, progress: Progress) -> Status:
    from annotations.formats import require_writable
    from annotations.formats.csv_sheet import as_sheet
    from annotations.review.table import queue_table
    from reid_core.files import write_whole

    if arguments.out:
        require_writable(queue.catalog, arguments.out)
        if arguments.out.exists():
            raise ResightError(f"{arguments.out} exists, and may hold someone's decisions. Choose another name.")
    _prepare(queue, arguments, progress)
    encounters = [each.encounter for each in queue.retries()] if arguments.retry else queue.waiting()
    sheet = as_sheet(queue_table(queue, encounters, arguments.top))
    if arguments.out:
        write_whole(arguments.out, sheet)
        say(f"Wrote {counted(len(encounters), 'encounter')} to {arguments.out}.")
    else:
        emit(sheet.decode("utf-8-sig").replace("\r\n", "\n").rstrip("\n"))
    return Status.DONE


def _decide(queue: "ReviewQueue", arguments: Namespace, progress: Progress) -> Status:
    from annotations.review.table import decide_from, decided_rows
    from reid_core.catalog.api import author_or_login

    path = arguments.table
    if not path.is_file() or path.stat().st_size > LARGEST_TABLE:
        raise ResightError(f"{path} is not a file of up to {LARGEST_TABLE // 10**6} MB.")
    rows = decided_rows(path.read_bytes(), path.name)
    queue.encounters.survey(progress)
    outcome = decide_from(queue, rows, path.name, author_or_login(arguments.author))
    queue.catalog.catch_up(progress)
    say(f"Took {counted(outcome.decided, 'decision')}. Still waiting: {counted(len(queue.waiting()), 'encounter')}.")
    return report_failures(outcome.failures)


def _accept(queue: "ReviewQueue", arguments: Namespace, progress: Progress) -> Status:
    from annotations.formats.csv_sheet import as_sheet
    from annotations.review import answers, claims
    from annotations.review.review_queue import CONFIDENT
    from reid_core.catalog.api import author_or_login

    _prepare(queue, arguments, progress)
    taken = claims.held_by_others(queue.record)
    matches = [each for each in queue.confident(arguments.least or CONFIDENT) if taken.isdisjoint(each.encounter.ids)]
    refused = {} if arguments.dry_run else answers.accept(queue.record, matches, author_or_login(arguments.author))
    lines = [
        [encounter.animals[0].file, first.individual, f"{first.probability:.3f}"]
        for encounter, first in matches
        if encounter not in refused
    ]
    emit(as_sheet([["file", "individual", "probability"], *lines], "utf-8").decode().replace("\r\n", "\n").rstrip("\n"))
    for reason in refused.values():
        say(f"Left for review: {reason}")
    queue.catalog.catch_up(progress)
    if not (fit := queue.catalog.fit) or not fit.calibration:
        say("This catalog has too few resightings to give probabilities, so no match counts as confident.")
    say(f"{'Would accept' if arguments.dry_run else 'Accepted'} {counted(len(lines), 'encounter')}.")
    return Status.DONE


def _grade(queue: "ReviewQueue", arguments: Namespace, progress: Progress) -> Status:
    from annotations.review.grading import grade_as_suggested
    from reid_core.catalog.api import author_or_login

    graded = grade_as_suggested(queue.catalog, author_or_login(arguments.author), progress)
    say(f"Graded {counted(graded, 'animal')}.")
    return Status.DONE


def _probability(text: str) -> float:
    try:
        if 0.5 <= (probability := float(text.replace(",", "."))) <= 1:
            return probability
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a probability from 0.5 to 1")
