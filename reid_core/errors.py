"""Errors whose messages are written for the people who use Resight."""


class ResightError(Exception):
    """Something could not be done; the message says why and what to do."""


class BadFile(ResightError):
    """One input file cannot be used. The rest of its batch goes on."""

    def __init__(self, file: str, cause: str) -> None:
        super().__init__(f"{file}: {cause}")
        self.file = file
        self.cause = cause

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return type(self), (self.file, self.cause)

    def summary(self) -> dict[str, object]:
        """In the shape of an identification's."""
        return {"file": self.file, "error": self.cause, "animals": []}


class Conflict(ResightError):
    """Someone else changed the same thing first."""
