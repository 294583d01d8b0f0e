"""Exchange corrections with the Label Studio that a catalog is connected to, once."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from reid_core.errors import ResightError
from reid_core.progress import Progress
from reid_core.wording import counted
from resight.cli import options
from resight.cli.status import Status, report_failures
from resight.cli.terminal import say

if TYPE_CHECKING:
    from annotations.label_studio.connection import Connection


def add_arguments(parser: ArgumentParser) -> None:
    options.add_catalog(parser)


def run(arguments: Namespace, progress: Progress) -> Status:
    return sync_and_report(connection_to(arguments.catalog), progress)


def connection_to(folder: Path) -> "Connection":
    from annotations.label_studio.connection import Connection
    from reid_core import Catalog
    from resight.workbench.state.preferences import home

    return Connection(Catalog(folder), home())


def sync_and_report(connection: "Connection", progress: Progress) -> Status:
    from annotations.label_studio.server import Unavailable
    from reid_core.catalog.jobs import drain

    try:
        report = connection.sync(progress)
    except Unavailable as error:
        raise ResightError(f"{error} Waiting to be sent: {counted(connection.status().waiting, 'photo')}.") from None
    drain(connection.catalog.store, progress)
    say(f"Sent {counted(report.sent, 'photo')} and received {counted(report.received, 'correction')}.")
    for line in about_questions(connection.status().questions):
        say(line)
    return report_failures(report.failures)


def about_questions(number: int) -> list[str]:
    return [f"To answer on the app's Label Studio screen: {counted(number, 'question')}."] if number else []
