"""List, add or remove the people who may log in to a team's server."""

import getpass
import sys
from argparse import ArgumentParser, Namespace

from reid_core.errors import ResightError
from reid_core.progress import Progress
from resight.cli.status import Status
from resight.cli.terminal import emit, say

ACTIONS = {
    "add": "add a user, or give one a new password; it is asked for, or read from standard input",
    "remove": "log a user out for good; their decisions stay",
    "key": "print a new key for the HTTP API, in place of the user's earlier one",
}


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    for action, meaning in ACTIONS.items():
        actions.add_parser(action, help=meaning, description=meaning).add_argument("name", metavar="NAME")


def run(arguments: Namespace, progress: Progress) -> Status:
    from resight.server.accounts import Accounts
    from resight.workbench.state.preferences import home

    accounts = Accounts(home())
    if arguments.action == "add":
        accounts.set_password(arguments.name, _password())
        say(f"{arguments.name} can log in with that password.")
    elif arguments.action == "remove":
        accounts.remove(arguments.name)
        say(f"{arguments.name} is logged out, and cannot log in again.")
    elif arguments.action == "key":
        emit(accounts.new_key(arguments.name))
    elif names := accounts.names():
        emit("\n".join(names))
    else:
        say("There are no users. Add one with `resight users add NAME`.")
    return Status.DONE


def _password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    if (password := getpass.getpass("Password: ")) != getpass.getpass("Once more: "):
        raise ResightError("The two passwords differ. Nothing was changed.")
    return password
