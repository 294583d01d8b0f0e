"""Errors whose messages are written for the people who use Resight."""


class ResightError(Exception):
    """Something could not be done; the message says why and what to do."""


class BadFile(ResightError):
    """One input file cannot be used. The rest of its batch goes on."""

    def __init__(self, file: str, cause: str) -> None:
        super().__init__(f"{file}: {cause}")
        self.file = file
        self.cause = cause


class Conflict(ResightError):
    """Someone else changed the same thing first."""
