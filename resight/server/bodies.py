"""Refuses a large request before any of it is read."""

from starlette.requests import Request


def is_within(request: Request, most_bytes: int) -> bool:
    """One that does not state its length is not."""
    return "transfer-encoding" not in request.headers and int(request.headers.get("content-length", 0)) <= most_bytes
