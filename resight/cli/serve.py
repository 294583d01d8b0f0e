"""Open Resight in the browser."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress

from reid_core.progress import Progress
from resight.cli import options
from resight.cli.status import Status


def add_arguments(parser: ArgumentParser) -> None:
    options.add_catalog(parser, required=False)
    parser.add_argument("--port", type=options.whole_number(65535), metavar="N", help="the port on this computer")
    parser.add_argument("--no-browser", action="store_true", help="start the app without opening a browser")


def run(arguments: Namespace, progress: Progress) -> Status:
    from resight.server import serve

    with suppress(KeyboardInterrupt):  # the ordinary way to stop
        serve(arguments.catalog, arguments.port, open_browser=not arguments.no_browser)
    return Status.DONE
