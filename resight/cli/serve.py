"""Open Resight in the browser."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress

from reid_core.progress import Progress
from resight.cli import options
from resight.cli.status import Status
from resight.server.ports import HOST


def add_arguments(parser: ArgumentParser) -> None:
    options.add_catalog(parser, required=False)
    parser.add_argument("--port", type=options.whole_number(65535), metavar="N", help="the port on this computer")
    parser.add_argument("--no-browser", action="store_true", help="start the app without opening a browser")
    team = parser.add_argument_group("a team's server", "Add its users first, with `resight users add NAME`.")
    team.add_argument("--host", default=HOST, metavar="ADDRESS", help="0.0.0.0 lets other computers in; needs --root")
    team.add_argument(
        "--root", type=options.user_path, metavar="DIR", help="everyone logs in, and reaches only this folder"
    )
    team.add_argument(
        "--certificate", type=options.user_path, metavar="FILE", help="serve HTTPS: a PEM file with certificate and key"
    )


def run(arguments: Namespace, progress: Progress) -> Status:
    from resight.server import serve

    with suppress(KeyboardInterrupt):  # the ordinary way to stop
        serve(
            arguments.catalog,
            arguments.port,
            not arguments.no_browser,
            arguments.host or HOST,
            arguments.root,
            arguments.certificate,
        )
    return Status.DONE
