"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from reid_core.profiles import PROFILES, Settings


def user_path(text: str) -> Path:
    """An empty path, as from an unset shell variable, would mean the current folder."""
    if not text:
        raise ArgumentTypeError("the path is empty")
    return Path(text).expanduser() if text.startswith(("~/", "~\\")) else Path(text)


def whole_number(most: int | None = None) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < 1 or (most and int(text) > most):
            raise ArgumentTypeError(f"{text!r} is not a whole number from 1 {f'to {most}' if most else 'up'}")
        return int(text)

    return parse


def add_catalog(parser: ArgumentParser, required: bool = True) -> None:
    parser.add_argument("--catalog", type=user_path, required=required, metavar="DIR", help="the catalog's folder")


def add_crops(parser: ArgumentParser) -> None:
    parser.add_argument("--crops", action="store_true", help="each photo is one animal, already cut out")


def add_method(parser: ArgumentParser) -> None:
    parser.add_argument("--method", metavar="NAME", help="one way of comparing animals (default: fusion of all)")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def add_settings(parser: ArgumentParser) -> None:
    parser.add_argument("--profile", choices=PROFILES, metavar="NAME", help=f"one of: {', '.join(PROFILES)}")
    parser.add_argument(
        "--model", metavar="NAME_OR_FOLDER", help="the embedding model: a Hugging Face name or a folder"
    )


def chosen_settings(arguments: Namespace, otherwise: Settings) -> Settings:
    model = arguments.model
    if model and user_path(model).is_dir():
        model = str(user_path(model).resolve())  # so that it is found from any working folder
    return replace(otherwise, profile=arguments.profile or otherwise.profile, model=model or otherwise.model)
