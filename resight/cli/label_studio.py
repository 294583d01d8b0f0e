"""Start Label Studio on this computer, or connect to a team's, and keep it in step with a catalog."""

import getpass
import os
import sys
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from typing import TYPE_CHECKING

from reid_core.errors import ResightError
from reid_core.progress import Progress
from resight.cli import options, sync
from resight.cli.status import Status
from resight.cli.terminal import emit, say

if TYPE_CHECKING:
    from annotations.label_studio.connection import Connection

TOKEN_VARIABLE = "LABEL_STUDIO_API_KEY"


def add_arguments(parser: ArgumentParser) -> None:
    options.add_catalog(parser)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--url", help=f"a team's server; the token is asked for, or read from {TOKEN_VARIABLE}")
    choice.add_argument(
        "--backend-at", metavar="URL", help="let the team's server ask the running Resight at this address for masks"
    )
    choice.add_argument("--disconnect", action="store_true", help="stop syncing this catalog, and forget its token")


def run(arguments: Namespace, progress: Progress) -> Status:
    from annotations.label_studio.ledger import MANAGED

    connection = sync.connection_to(arguments.catalog)
    if arguments.disconnect:
        connection.disconnect()
        say("The catalog is not connected to Label Studio any more. Nothing was deleted on either side.")
        return Status.DONE
    if arguments.backend_at is not None:
        connection.offer_backend(arguments.backend_at)
        say("Label Studio now outlines animals by a click or a box, while that Resight runs.")
        return Status.DONE
    if arguments.url is not None:
        connection.connect(arguments.url, _token())
        emit(f"Label Studio: {connection.status().project_url}")
        return sync.sync_and_report(connection, progress)
    if connection.server not in (None, MANAGED):
        raise ResightError(
            f"This catalog is connected to {connection.server}. Use `resight sync`, or --disconnect it first."
        )
    connection.connect_managed(progress)
    login = connection.login
    emit(f"Label Studio: {connection.status().project_url}\nEmail: {login.email}\nPassword: {login.password}")
    say("Syncing both ways. Press Ctrl+C to stop Label Studio.")
    with suppress(KeyboardInterrupt):  # the ordinary way to stop
        _keep_in_step(connection, progress)
    return Status.DONE


def _keep_in_step(connection: "Connection", progress: Progress) -> None:
    connection.start()
    said: list[str] = []
    while True:
        time.sleep(1)
        status = connection.status()
        if status.activity:
            progress(*status.activity)
        news = status.problems + sync.about_questions(status.questions)
        for line in news:
            if line not in said:
                say(line)
        said = news


def _token() -> str:
    if token := os.environ.get(TOKEN_VARIABLE):
        return token
    if not sys.stdin.isatty():
        raise ResightError(f"Put the token, from Account & Settings in Label Studio, in {TOKEN_VARIABLE}.")
    return getpass.getpass("Token, from Account & Settings in Label Studio: ")
