"""Say where a catalog's gallery is, or move it to S3-compatible storage and back."""

from argparse import ArgumentParser, Namespace

from reid_core.progress import Progress
from resight.cli import options
from resight.cli.status import Status
from resight.cli.terminal import emit


def add_arguments(parser: ArgumentParser) -> None:
    options.add_catalog(parser)
    options.add_gallery(parser, "--to")


def run(arguments: Namespace, progress: Progress) -> Status:
    from reid_core import Catalog

    catalog = Catalog(arguments.catalog)
    if arguments.gallery is not None:
        catalog.move_gallery(arguments.gallery, progress)
    emit(catalog.store.gallery.place.address)
    return Status.DONE
