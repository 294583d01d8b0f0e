"""Export formats. A new one needs its file and a line in this table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from annotations.formats.associations import association_files
from annotations.formats.camtrap_dp import camtrap_files
from annotations.formats.choices import TYPED, Choices
from annotations.formats.coco import coco_files
from annotations.formats.csv_sheet import csv_files
from annotations.formats.darwin_core import darwin_core_files
from annotations.formats.destinations import write_file, write_folder, write_zip
from annotations.formats.excel_sheet import excel_files
from annotations.formats.id_sheet import id_sheet_files
from annotations.formats.mark import mark_files
from annotations.formats.rmark import rmark_files
from annotations.formats.secr import secr_files
from annotations.formats.selection import Files, Report, Selection
from annotations.formats.wildbook import wildbook_files
from annotations.formats.yolo import yolo_files
from reid_core import Catalog, ResightError
from reid_core.progress import Progress, silent


@dataclass(frozen=True)
class Format:
    title: str
    about: str
    files: Callable[[Selection], Files]
    suffix: str | None = None  # of its main file, if that is of use alone
    several: bool = False  # it has several files, so it goes to a folder or a ZIP
    asks: tuple[str, ...] = ()  # the choices that it reads, besides the filters


FORMATS = {
    "csv": Format("CSV", "One row for each animal.", csv_files, ".csv", asks=("locations",)),
    "xlsx": Format("Excel", "One row for each animal; names stay as typed.", excel_files, ".xlsx", asks=("locations",)),
    "mark": Format("MARK", "Capture histories as an .inp file.", mark_files, ".inp", asks=("occasion",)),
    "rmark": Format("RMark", "Capture histories for RMark and marked.", rmark_files, ".txt", asks=("occasion",)),
    "secr": Format(
        "secr",
        "Captures and traps, for density. Needs coordinates.",
        secr_files,
        several=True,
        asks=("occasion", "locations"),
    ),
    "associations": Format(
        "Associations", "How often each pair was together.", association_files, ".csv", asks=("occasion",)
    ),
    "id-sheet": Format("ID sheet", "Each individual's best photos, to print.", id_sheet_files, ".html"),
    "wildbook": Format(
        "Wildbook",
        "A bulk import sheet and its photos.",
        wildbook_files,
        ".xlsx",
        True,
        ("locations", "species", "photos"),
    ),
    "camtrap-dp": Format(
        "Camtrap DP",
        "A camera trap data package. Needs coordinates and a time zone.",
        camtrap_files,
        several=True,
        asks=("locations", "species", "time_zone", "photos"),
    ),
    "darwin-core": Format(
        "Darwin Core",
        "Occurrences, as for GBIF.",
        darwin_core_files,
        ".csv",
        True,
        ("locations", "species", "time_zone"),
    ),
    "coco": Format(
        "COCO", "Photos, boxes and masks, for training.", coco_files, ".json", True, ("locations", "classes", "photos")
    ),
    "yolo": Format(
        "YOLO", "Photos and outlines, for training.", yolo_files, several=True, asks=("locations", "classes", "photos")
    ),
}


def export_to(
    catalog: Catalog,
    format_name: str,
    path: Path | str,
    locations: bool | str | None = False,
    progress: Progress = silent,
    **choices: Any,
) -> Report:
    """It appears complete or not at all. `choices` are those of `Choices`; `locations=True` means typed ones."""
    if format_name not in FORMATS:
        raise ResightError(f"There is no format {format_name!r}. Choose one of: {', '.join(FORMATS)}.")
    chosen, path = FORMATS[format_name], Path(path)
    wishes, suffix = Choices(TYPED if locations is True else locations or None, **choices), path.suffix.lower()
    one_file = not chosen.several or suffix == chosen.suffix
    if one_file or suffix == ".zip":
        require_writable(catalog, path)
    else:
        require_outside_store(catalog, path)
    if one_file:
        wishes = replace(wishes, photos=False)
    if "locations" not in chosen.asks:
        wishes = replace(wishes, locations=None)
    progress("Reading the catalog", 0, 1)
    selection = Selection(catalog, wishes, suffix, progress)
    files = chosen.files(selection)
    if one_file:
        write_file(path.resolve(), next(iter(files.values())))
    else:
        (write_zip if suffix == ".zip" else write_folder)(path.resolve(), files, progress)
    return selection.report()


def require_writable(catalog: Catalog, path: Path) -> None:
    if path.is_dir():
        raise ResightError(f"{path} is a folder. Give the name of the file to write.")
    if path.exists() and not path.is_file():
        raise ResightError(f"{path} is not an ordinary file. Give the name of the file to write.")
    require_outside_store(catalog, path)


def require_outside_store(catalog: Catalog, path: Path) -> None:
    """The catalog's own files are its subfolders, its record and its locks. Other files may lie beside them."""
    folder, path = catalog.folder.resolve(), path.resolve()
    if not path.is_relative_to(folder):
        return
    name = path.name.lower()
    if path.parent != folder or name.startswith(catalog.record.path.name) or path.suffix.lower() in ("", ".lock"):
        raise ResightError(f"{path} is among the catalog's own files. Choose a place outside {catalog.folder}.")
