"""Runs in Label Studio's own environment, and ends it when Resight ends, however that happens."""

import importlib
import os
import threading
from typing import Any, NoReturn


def exit_with_parent() -> None:
    """Resight holds the other end of standard input, and never writes to it."""

    def watch(pipe: int) -> None:
        os.read(pipe, 1)
        os._exit(0)

    threading.Thread(target=watch, args=(os.dup(0),), daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # on Windows, a read pending on input blocks the loading of libraries


def refuse_tips() -> None:
    """Label Studio fetches tips from GitHub whatever its settings say."""
    requests: Any = importlib.import_module("requests")
    get = requests.get

    def get_unless_tips(url: str, *arguments: Any, **options: Any) -> Any:
        if "HeidiTips" in str(url):
            raise requests.ConnectionError
        return get(url, *arguments, **options)

    requests.get = get_unless_tips


def main() -> NoReturn:
    exit_with_parent()
    refuse_tips()
    server: Any = importlib.import_module("label_studio.server")

    server._get_free_port = lambda port, debug: port  # fail on a busy port, rather than move to one nobody knows
    raise SystemExit(server.main())


if __name__ == "__main__":
    main()
