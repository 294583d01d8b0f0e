"""Takes a port, on loopback unless told otherwise."""

import socket
from contextlib import suppress

from reid_core.errors import ResightError

HOST = "127.0.0.1"
USUAL_PORTS = range(8501, 8601)


def listen(port: int | None, host: str = HOST) -> socket.socket:
    """On `port`, or else on the first usual one that is free."""
    if port is not None and not 0 <= port <= 65535:
        raise ResightError(f"There is no port {port}. Choose one from 1024 to 65535.")
    for candidate in USUAL_PORTS if port is None else [port]:
        with suppress(OSError):
            return socket.create_server((host, candidate))
    if host != HOST:
        raise ResightError(f"{host} is not an address of this computer, or port {port or USUAL_PORTS[0]} is in use.")
    raise ResightError(
        f"Port {port or USUAL_PORTS[0]} is in use or not allowed. Stop the program that has it, or choose another."
    )
