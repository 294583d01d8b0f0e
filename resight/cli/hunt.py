"""Hunt for one animal under two names, photos under a wrong name, and one name twice in a frame."""

from argparse import ArgumentParser, Namespace

from reid_core.errors import ResightError
from reid_core.progress import Progress
from reid_core.wording import counted
from resight.cli import options
from resight.cli.status import Status
from resight.cli.terminal import emit, emit_json, say

TOP = 30


def add_arguments(parser: ArgumentParser) -> None:
    options.add_catalog(parser)
    parser.add_argument(
        "--top", type=options.whole_number(), default=TOP, metavar="N", help=f"how many doubts to list (default: {TOP})"
    )
    options.add_json(parser)
    parser.add_argument(
        "--settle", nargs=2, metavar=("DOUBT", "ANSWER"), help="answer a doubt of the last hunt instead of hunting"
    )
    options.add_author(parser)


def run(arguments: Namespace, progress: Progress) -> Status:
    from annotations.review.doubts import doubt, settle
    from annotations.review.hunt import hunt, last_hunt
    from reid_core import Catalog

    catalog = Catalog(arguments.catalog)
    if arguments.settle:
        name, answer = arguments.settle
        if not (named := [each for each in last_hunt(catalog).suspicions if each.id == name]):
            raise ResightError(f"There is no open doubt called {name}. Run the hunt to list them.")
        settle(catalog, doubt(catalog.record, named[0]), answer, arguments.author)
        say(catalog.history(limit=1)[0].summary)
        return Status.DONE
    hunt(catalog, progress)
    suspicions = last_hunt(catalog).suspicions
    for each in (doubt(catalog.record, suspicion) for suspicion in suspicions[: arguments.top]):
        if arguments.json:
            animals, others = (
                [{"file": one.file, "individual": one.individual, "box": list(one.box)} for one in side]
                for side in (each.animals, each.others)
            )
            emit_json({"id": each.id, "kind": each.kind, "animals": animals, "others": others, "answers": each.answers})
        else:
            emit(f"{each.id}  {each.in_words}  [{', '.join(each.answers)}]")
    say(f"Found {counted(len(suspicions), 'doubt')}. The Trust screen shows their pictures.")
    return Status.DONE
