"""Take another catalog's photos and decisions into this one. The other is not changed."""

from argparse import ArgumentParser, Namespace

from reid_core.errors import ResightError
from reid_core.names import name_key
from reid_core.progress import Progress
from reid_core.wording import counted
from resight.cli import options
from resight.cli.status import Status, report_failures
from resight.cli.terminal import emit, say

HOW_TO_ANSWER = "Answer each with --same NAME or --different NAME NEW_NAME, or all with --rest same|different."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("other", type=options.user_path, metavar="OTHER", help="a catalog's folder, or a backup")
    options.add_catalog(parser)
    parser.add_argument("--preview", action="store_true", help="list the names that both use, and change nothing")
    parser.add_argument(
        "--same", action="append", default=[], metavar="NAME", help="this name means one individual in both"
    )
    parser.add_argument(
        "--different",
        action="append",
        nargs=2,
        default=[],
        metavar=("NAME", "NEW_NAME"),
        help="this name means two individuals; the other catalog's gets the new name",
    )
    parser.add_argument(
        "--rest",
        choices=("same", "different"),
        help="the answer for all other clashes; `different` adds the other catalog's name in brackets",
    )
    options.add_author(parser)


def run(arguments: Namespace, progress: Progress) -> Status:
    from reid_core import Catalog
    from reid_core.catalog.clashes import SAME, clashes
    from reid_core.catalog.joining import require_another
    from reid_core.catalog.other_catalog import OtherCatalog

    catalog, other = Catalog(arguments.catalog), OtherCatalog(arguments.other)
    require_another(catalog.store, other)
    given = [*((name, SAME) for name in arguments.same), *arguments.different]
    answers = {name_key(name): answer for name, answer in given}
    if len(answers) < len(given):
        raise ResightError("A name has two answers. Give one for each.")
    unanswered = [each for each in clashes(catalog.record, other.record) if name_key(each.theirs.name) not in answers]
    if arguments.preview or (unanswered and not arguments.rest):
        for clash in unanswered:
            emit(str(clash))
        say(f"Both catalogs use {counted(len(unanswered), 'name')} without an answer. Nothing was changed.")
        if unanswered:
            say(HOW_TO_ANSWER)
        return Status.DONE if arguments.preview else Status.COULD_NOT_RUN
    rest = {
        each.theirs.name: SAME if arguments.rest == "same" else each.another_name(other.name) for each in unanswered
    }
    report = catalog.join(other, dict(given) | rest, arguments.author, progress)
    status = report_failures(report.failures)
    for disagreement in report.disagreements:
        say(f"Flagged: {disagreement}")
    say(
        f"Joined {counted(report.photos, 'photo')} with {counted(report.animals, 'animal')} and "
        f"{counted(report.individuals, 'new individual')}; {report.already_there} already there."
    )
    return status
