"""Serve the demo alone, where visitors try their own photos."""

from argparse import ArgumentParser, Namespace

from reid_core.progress import Progress
from resight.cli import options
from resight.cli.status import Status
from resight.server.ports import HOST, listen


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default=HOST, metavar="ADDRESS", help="0.0.0.0 lets other computers in")
    parser.add_argument("--port", type=options.whole_number(65535), metavar="N", help="the port on this computer")
    parser.add_argument(
        "--publish", type=options.user_path, metavar="DIR", help="let visitors search this catalog, read-only"
    )


def run(arguments: Namespace, progress: Progress) -> Status:
    from resight.demo.alone import serve_demo
    from resight.sample import photos_folder

    with listen(arguments.port, arguments.host or HOST) as listener:
        serve_demo(listener, photos_folder(), arguments.publish, progress)
    return Status.DONE
