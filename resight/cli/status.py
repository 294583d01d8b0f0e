"""How a command ends."""

from collections.abc import Sequence
from enum import IntEnum

from reid_core.errors import BadFile
from resight.cli.terminal import say


class Status(IntEnum):
    DONE = 0
    SOME_FAILED = 1
    COULD_NOT_RUN = 2


def report_failures(failures: Sequence[BadFile]) -> Status:
    for failure in failures:
        say(f"Failed: {failure}")
    return Status.SOME_FAILED if failures else Status.DONE
