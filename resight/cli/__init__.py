"""The `resight` command. A new command needs its file and a line in this table.

A command's docstring is its help. It imports heavy libraries inside `run`, so that `--help` answers at once.
"""

import atexit
import gc
import sqlite3
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from types import ModuleType

from reid_core.errors import ResightError
from resight.cli import (
    backup,
    check,
    demo,
    evaluate,
    export,
    gallery,
    hunt,
    identify,
    import_photos,
    join,
    label_studio,
    restore,
    review,
    sample,
    second_review,
    serve,
    space,
    summary,
    sync,
    terminal,
    train,
    users,
)
from resight.cli.status import Status

COMMANDS: dict[str, ModuleType] = {
    "import": import_photos,
    "identify": identify,
    "review": review,
    "evaluate": evaluate,
    "train": train,
    "hunt": hunt,
    "second-review": second_review,
    "summary": summary,
    "export": export,
    "check": check,
    "join": join,
    "backup": backup,
    "restore": restore,
    "gallery": gallery,
    "serve": serve,
    "users": users,
    "demo": demo,
    "space": space,
    "sample": sample,
    "label-studio": label_studio,
    "sync": sync,
}


def launch() -> int:
    """As a process of its own. The libraries make a million lasting objects, and sweeping those takes seconds."""
    gc.set_threshold(700, 10, 300)  # only full sweeps become rarer
    atexit.register(gc.freeze)
    return main()


def main(argv: Sequence[str] | None = None) -> int:
    terminal.use_utf8()
    try:
        status = _run(argv)
        sys.stdout.flush()
        return int(status)
    except BrokenPipeError:  # as in `resight identify ... | head`
        terminal.discard_output()
    except (ResightError, OSError) as error:
        terminal.say(f"resight: {error}")
    except sqlite3.DatabaseError as error:
        terminal.say(f"resight: The catalog's record cannot be used: {error}.")
    except KeyboardInterrupt:
        terminal.say("resight: Stopped before the end. It is safe to run the command again.")
    return int(Status.COULD_NOT_RUN)


def _run(argv: Sequence[str] | None) -> Status:
    try:
        arguments = _parser().parse_args(argv)
    except SystemExit as stop:  # argparse has printed the help or the mistake
        return Status.COULD_NOT_RUN if stop.code else Status.DONE
    with terminal.progress_display() as progress:
        return COMMANDS[arguments.command].run(arguments, progress)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="resight",
        description="Tells which known animal is in a photo, and shows why.",
        epilog="Exit status: 0 done; 1 some input files failed; 2 the command could not run.",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, command in COMMANDS.items():
        command.add_arguments(commands.add_parser(name, help=command.__doc__, description=command.__doc__))
    return parser
