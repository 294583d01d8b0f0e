"""Options that several commands share."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from reid_core.profiles import EXTENTS, PROFILES, Settings

MOST_MINUTES = 7 * 24 * 60


def user_path(text: str) -> Path:
    """An empty path, as from an unset shell variable, would mean the current folder."""
    if not text:
        raise ArgumentTypeError("the path is empty")
    return Path(text).expanduser() if text.startswith(("~/", "~\\")) else Path(text)


def whole_number(most: int | None = None, least: int = 1) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least or (most and int(text) > most):
            raise ArgumentTypeError(f"{text!r} is not a whole number from {least} {f'to {most}' if most else 'up'}")
        return int(text)

    return parse


def add_catalog(parser: ArgumentParser, required: bool = True) -> None:
    parser.add_argument("--catalog", type=user_path, required=required, metavar="DIR", help="the catalog's folder")


def add_author(parser: ArgumentParser) -> None:
    parser.add_argument("--author", metavar="NAME", help="who the history names (default: your login)")


def add_crops(parser: ArgumentParser) -> None:
    parser.add_argument("--crops", action="store_true", help="each photo is one animal, already cut out")


def add_gallery(parser: ArgumentParser, option: str) -> None:
    meaning = "where to keep the gallery: s3://BUCKET/PREFIX, or `local` for the catalog's folder"
    parser.add_argument(option, dest="gallery", metavar="PLACE", help=meaning)


def add_method(parser: ArgumentParser) -> None:
    parser.add_argument("--method", metavar="NAME", help="one way of comparing animals (default: fusion of all)")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def add_settings(parser: ArgumentParser) -> None:
    parser.add_argument("--profile", choices=PROFILES, metavar="NAME", help=f"one of: {', '.join(PROFILES)}")
    parser.add_argument(
        "--model", metavar="NAME_OR_FOLDER", help="the embedding model: a Hugging Face name or a folder"
    )
    parser.add_argument(
        "--segmenter", metavar="NAME_OR_FILE", help="sam (the default), mask-rcnn, or a file of Mask R-CNN weights"
    )
    parser.add_argument(
        "--threshold", type=float, metavar="N", help="how sure the detector must be: 0.05 to 0.95 (at first 0.5)"
    )
    parser.add_argument(
        "--extent", choices=EXTENTS, help="cut out the part that a taught detector finds, or the body around it"
    )


def chosen_settings(arguments: Namespace, otherwise: Settings) -> Settings:
    given = {name: getattr(arguments, name) for name in ("profile", "model", "segmenter", "threshold", "extent")}
    if given["model"] and user_path(given["model"]).is_dir():
        given["model"] = str(user_path(given["model"]).resolve())  # so that it is found from any working folder
    if given["segmenter"] and user_path(given["segmenter"]).is_file():
        given["segmenter"] = str(user_path(given["segmenter"]).resolve())
    return replace(otherwise, **{name: value for name, value in given.items() if value not in (None, "")})


def add_minutes(parser: ArgumentParser, meaning: str) -> None:
    parser.add_argument("--minutes", type=_minutes, metavar="N", help=meaning)


def _minutes(text: str) -> float:
    try:
        minutes = float(text.replace(",", "."))
    except ValueError:
        minutes = math.nan
    if not 0 < minutes <= MOST_MINUTES:
        raise ArgumentTypeError(f"{text!r} is not a number of minutes above 0 and up to {MOST_MINUTES}")
    return minutes
