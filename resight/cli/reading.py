"""Options that say how to read a source, and the preview of it."""

import re
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from reid_core.wording import counted
from resight.cli import options
from resight.cli.terminal import emit

if TYPE_CHECKING:
    from reid_core.sources import Preview, ReadOptions


def add_reading(parser: ArgumentParser) -> None:
    # Otherwise argparse takes the value in `--shift-clock -2h` for an option.
    parser._negative_number_matcher = re.compile(r"-\d")
    group = parser.add_argument_group("how to read the source")
    group.add_argument("--preview", action="store_true", help="show what would be imported, and change nothing")
    group.add_argument(
        "--column", action="append", default=[], metavar="HEADING=FIELD", help="what a column holds, as Tag=individual"
    )
    group.add_argument(
        "--dates", choices=("day-first", "month-first", "year-first"), help="how to read a date such as 03/04/2024"
    )
    group.add_argument(
        "--shift-clock",
        action="append",
        default=[],
        metavar="[CAMERA=]AMOUNT",
        help="correct a wrong clock, as +1h or cam3=-2d30m; --preview lists the cameras",
    )
    group.add_argument("--keyword-parent", metavar="KEYWORD", help="the XMP keyword under which names are filed")
    group.add_argument(
        "--detections", type=options.user_path, metavar="FILE", help="from MegaDetector, SpeciesNet, COCO or YOLO"
    )
    group.add_argument(
        "--least-confidence", type=float, metavar="N", help="less confident detections are left out (default: 0.2)"
    )
    group.add_argument(
        "--photos", type=options.user_path, metavar="DIR", help="where a sheet's paths start, if not beside the sheet"
    )
    group.add_argument(
        "--folders",
        choices=("individual", "place", "encounter", "ignore"),
        help="what a folder's subfolders are named after (default: individual)",
    )
    group.add_argument("--sheet", metavar="NAME", help="which worksheet of a workbook")


def read_options(arguments: Namespace) -> "ReadOptions":
    from reid_core.sources import ReadOptions, parse_column, parse_shift

    return ReadOptions(
        columns=tuple(map(parse_column, arguments.column)),
        dates=arguments.dates,
        shift_clock=tuple(map(parse_shift, arguments.shift_clock)),
        keyword_parent=arguments.keyword_parent,
        detections=arguments.detections and str(arguments.detections),
        threshold=ReadOptions.threshold if arguments.least_confidence is None else arguments.least_confidence,
        photos=arguments.photos and str(arguments.photos),
        sheet=arguments.sheet,
        folders=arguments.folders,
    )


def emit_preview(seen: "Preview") -> None:
    emit(f"Found {counted(seen.photos, 'photo')} of {counted(seen.names, 'named individual')} ({seen.kind}).")
    counts = {
        "Photos without a name": seen.unnamed,
        "Animals that come with a box or a mask": seen.boxes,
        "Photos listed as holding no animal": seen.blank,
        "Rows left out because the role is not gallery": seen.left_out,
    }
    for what, number in counts.items():
        if number:
            emit(f"{what}: {number}")
    lists = {
        "Worksheets": seen.sheets,
        "Columns": [f"{heading}={field}" for heading, field in seen.columns],
        f"Cameras, from {counted(seen.sampled, 'photo')}": [
            f"{each.name}: {counted(each.photos, 'photo')}, "
            + (f"{each.first} to {each.last}" if each.first else "no dates")
            for each in seen.cameras
        ],
        "Parent keywords": seen.keyword_parents,
        "The first photos": [
            "; ".join(f"{field}: {value}" for field, value in row.items() if value) for row in seen.rows
        ],
        "Listed but not there": seen.missing,
    }
    for heading, lines in lists.items():
        if lines:
            emit("\n  ".join([f"{heading}:", *lines]))
