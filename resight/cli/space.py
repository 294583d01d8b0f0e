"""Write a folder that runs the demo as a Hugging Face Space."""

from argparse import ArgumentParser, Namespace

from reid_core.progress import Progress
from resight.cli import options
from resight.cli.status import Status
from resight.cli.terminal import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=options.user_path, required=True, metavar="DIR", help="a new or empty folder")


def run(arguments: Namespace, progress: Progress) -> Status:
    from resight.demo.space import write_space
    from resight.sample import is_downloaded, photos_folder

    write_space(arguments.out, photos_folder())
    say(f"Wrote the Space to {arguments.out}.")
    if not is_downloaded(photos_folder()):
        say("Its examples are drawn. For real zebras, run `resight sample` and then this command again.")
    return Status.DONE
