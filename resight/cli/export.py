"""Write a catalog's animals to a file for other tools."""

from argparse import ArgumentParser, Namespace

from reid_core.progress import Progress
from resight.cli import options
from resight.cli.status import Status
from resight.cli.terminal import say

CHOICES = (
    "occasion",
    "dates",
    "side",
    "min_quality",
    "min_distinctiveness",
    "species",
    "time_zone",
    "classes",
    "photos",
)


def add_arguments(parser: ArgumentParser) -> None:
    options.add_catalog(parser)
    add = parser.add_argument
    add(
        "--format",
        required=True,
        metavar="NAME",
        help="csv, xlsx, mark, rmark, secr, associations, id-sheet, wildbook, camtrap-dp, darwin-core, coco or yolo",
    )
    add(
        "--out",
        required=True,
        type=options.user_path,
        metavar="PATH",
        help="the file to write; for a format of several files, a folder or a .zip",
    )
    add(
        "--locations",
        nargs="?",
        const="typed",
        choices=("typed", "rounded", "exact"),
        help="they endanger animals. Alone, keeps those that people typed; rounded and exact give the cameras' GPS",
    )
    add(
        "--occasion",
        default="day",
        metavar="PERIOD_OR_TABLE",
        help="day (default), week, month, year, or a table of date ranges",
    )
    add(
        "--dates",
        choices=("day-first", "month-first", "year-first"),
        help="how that table means a date such as 03/04/2024",
    )
    add(
        "--side",
        choices=("left", "right", "any"),
        help="by default a capture history keeps to one side where two could count an animal twice",
    )
    for grade in ("quality", "distinctiveness"):
        add(
            f"--min-{grade}",
            type=options.whole_number(3),
            metavar="N",
            help="1 (poor) to 3; leaves out the ungraded too",
        )
    add("--species", metavar="NAME", help='the scientific name, such as "Equus quagga"')
    add("--time-zone", metavar="ZONE", help="what the cameras were set to, such as UTC+3 or Europe/Oslo")
    add("--classes", choices=("species", "individuals"), default="species", help="of a coco or yolo set")
    add("--no-photos", dest="photos", action="store_false", help="write the tables of a format without its photos")


def run(arguments: Namespace, progress: Progress) -> Status:
    from annotations.formats import export_to
    from reid_core import Catalog

    choices = {name: getattr(arguments, name) for name in CHOICES}
    catalog = Catalog(arguments.catalog)
    report = export_to(catalog, arguments.format, arguments.out, arguments.locations, progress, **choices)
    for line in (f"Wrote {report.contents}, to {arguments.out}.", *report.omissions, *report.notes):
        say(line)
    return Status.DONE
